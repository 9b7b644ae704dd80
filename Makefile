# build, run and demo need only Go. test also needs Python 3.11, and lint one of micromamba, mamba and conda.

SHELL := bash
.DEFAULT_GOAL := help
.DELETE_ON_ERROR:

# One way of building, so that the binary, the tests and the linters share a build cache.
export CGO_ENABLED := 0
# It halves a first build to leave out debuggers' tables, which traces and profiles do not need, and not to optimize the two huge LLM SDKs.
QUICK := -trimpath -ldflags=-w -gcflags=all=-dwarf=false $(foreach sdk,openai anthropics,'-gcflags=github.com/$(sdk)/...=-N -l -dwarf=false')
export GOFLAGS := $(QUICK) $(filter-out $(QUICK),$(GOFLAGS))
# What scripts/install-programs.sh installs comes last, so that a machine's own programs win.
export PATH := $(PATH):$(CURDIR)/bin/programs

PACKAGES ?= ./...
BENCH ?= .
# Tests spend much of their time waiting, so more run at once than a small machine has cores. lint-go vets them.
TEST := go test -json -parallel 4 -vet=off -timeout 30m

GENERATORS := $(addprefix bin/tools/protoc-gen-,go go-grpc grpc-gateway)
PROGRAMS := bin/programs/.installed
PYTHON_TOOLS := bin/venv/.installed
PYTHON_FILES = $(shell git ls-files '*.py')
PYTHON_SOURCE = $(shell git ls-files '*.py' | grep -Ev '(^|/)(tests/|_proto/|test_[^/]*$$|conftest\.py$$)|_test\.py$$')

.PHONY: help build run demo test test-go test-python race bench postgres generate
.PHONY: lint lint-go lint-portable lint-proto lint-python check-generated

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-20s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/carryover
	go build -o bin/carryover ./cmd/carryover

run: build ## Serve, with no setup
	bin/carryover serve

demo: build ## Remember a conversation, restart, and recall it
	bin/carryover demo

test: test-go test-python ## Run all the tests

test-go: postgres ## Run the Go tests; PACKAGES=./memory narrows them
	@set -o pipefail; $(TEST) $(PACKAGES) | go run ./scripts/testreport

test-python: build postgres $(PYTHON_TOOLS) ## Run the Python package's tests
	cd client/python && CARRYOVER_TEST_BINARY="$(CURDIR)/bin/carryover" ../../bin/venv/bin/pytest --quiet

race: postgres ## Run the tests under the race detector, which needs a C compiler and is several times slower
	@set -o pipefail; CGO_ENABLED=1 $(TEST) -race -timeout 1h $(PACKAGES) | go run ./scripts/testreport

bench: postgres ## Run the benchmarks; PACKAGES and BENCH narrow them
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchmem -timeout 1h $(PACKAGES)

# Going on without one is fine: the report names the tests that were left out.
postgres:
	@[ -n "$$CARRYOVER_TEST_DATABASE_URL$$CARRYOVER_TEST_POSTGRES_BIN" ] \
		|| go run ./scripts/findpostgres >/dev/null 2>&1 \
		|| scripts/install-postgres.sh \
		|| true

generate: $(PROGRAMS) $(GENERATORS) $(PYTHON_TOOLS) ## Generate the Go and Python code from proto/
	find proto server \( -name '*.pb.go' -o -name '*.pb.gw.go' \) -delete
	bin/programs/buf generate
	scripts/generate-python.sh

check-generated: $(PROGRAMS) $(GENERATORS) $(PYTHON_TOOLS) ## Check that the generated code and go.mod are current
	scripts/check-generated.sh
	go mod tidy -diff

lint: lint-proto check-generated lint-python lint-go lint-portable ## Run every linter, and check-generated

lint-proto: $(PROGRAMS)
	bin/programs/buf lint

# Its cached results name files by their full paths, so a cache that another checkout has used can fail the run.
lint-go: $(PROGRAMS)
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/cache/golangci-lint" bin/programs/golangci-lint run ./...

# The ARM kernels, which a build for x86 leaves out. `make dist` checks the rest, and takes minutes.
lint-portable:
	GOOS=linux GOARCH=arm64 go vet $$(go list -f '{{if .SFiles}}{{.ImportPath}}{{end}}' ./...)

lint-python: $(PYTHON_TOOLS)
	bin/venv/bin/ruff check $(PYTHON_FILES)
	bin/venv/bin/ruff format --check $(PYTHON_FILES)
	bin/venv/bin/mypy $(PYTHON_SOURCE)

include $(wildcard make/*.mk)

$(PROGRAMS): scripts/install-programs.sh
	$<

bin/tools/%: tools/go.mod tools/go.sum
	GOBIN="$(CURDIR)/bin/tools" go -C tools install $$(go -C tools list tool | grep '/$*$$')
	@touch $@

$(PYTHON_TOOLS): client/python/requirements-dev.txt
	python3 -m venv bin/venv
	bin/venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@
