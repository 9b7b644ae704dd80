.PHONY: check-compatibility record-release dist

generate check-generated: bin/tools/protoc-gen-openapiv2
lint: check-compatibility

bin/tools/apidiff: $(wildcard tools/apidiff/*.go)

check-compatibility: $(PROGRAMS) $(PYTHON_TOOLS) bin/tools/apidiff ## Check that nothing released has been removed or changed
	scripts/compatibility.sh check

record-release: $(PROGRAMS) $(PYTHON_TOOLS) bin/tools/apidiff postgres ## Record the baselines and fixtures of VERSION=v1.2.3; FORCE=1 accepts a break
	@[[ "$(VERSION)" =~ ^v[0-9]+\.[0-9]+\.[0-9]+$$ ]] || { echo "Name the release, as in VERSION=v1.2.3." >&2; exit 1; }
ifneq ($(FORCE),1)
	@[ ! -e internal/compat/testdata/$(VERSION) ] || { echo "$(VERSION) is recorded already. If it is unreleased, add FORCE=1." >&2; exit 1; }
	scripts/compatibility.sh check
	CI=true go test ./internal/compat
endif
	CI=true go test ./internal/compat -run '^TestRecord$$' -record $(VERSION)
	scripts/compatibility.sh record
	CI=true go test ./internal/compat -run 'TestReleased/$(VERSION)'

dist: ## Build the archives of VERSION for every platform, or for FOR=linux/amd64, into bin/dist
	GOFLAGS=-trimpath go run ./scripts/dist -version "$(VERSION)" $(FOR)
