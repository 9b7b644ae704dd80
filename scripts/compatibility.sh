#!/bin/sh
# compatibility.sh check: fails if the API, the commands or the Python package have lost something that was released.
# compatibility.sh record: makes what they have now the baseline.
set -eu
cd "$(dirname "$0")/.."

baseline=internal/compat/baseline
action=${1:-}

routes() { grep -o '{selector:.*}' proto/http.yaml | LC_ALL=C sort; }

# buf answers for the generated package, whose interfaces grow with each new RPC.
packages() { go list -f '{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}' ./... | grep -Ev '/(internal|proto)(/|$)'; }

check_proto() { bin/programs/buf breaking --against $baseline/proto.binpb.gz; }
record_proto() { bin/programs/buf build --exclude-source-info --output $baseline/proto.binpb.gz; }

check_routes() { ! routes | LC_ALL=C comm -23 $baseline/routes.txt - | sed 's/^/this route was removed or changed: /' | grep .; }
record_routes() { routes >$baseline/routes.txt; }

# shellcheck disable=SC2046 # one argument for each package
run_apidiff() { bin/tools/apidiff "$1" $baseline/go $(packages); }
check_go() { run_apidiff check; }
record_go() { rm -rf $baseline/go && run_apidiff record; }

check_commands() { go test -vet=off ./cmd/carryover/internal/cli -run '^TestReleasedCommandsAndFlagsRemain$' "$@"; }
record_commands() { check_commands -record; }

run_python() { PYTHONPATH=client/python/src bin/venv/bin/python scripts/python_api.py "$1" $baseline/python.txt; }
check_python() { run_python check; }
record_python() { run_python record; }

case $action in
check) [ -s $baseline/routes.txt ] || { echo "There is no baseline in $baseline." >&2 && exit 1; } ;;
record) mkdir -p $baseline ;;
*) echo "usage: $0 check|record" >&2 && exit 2 ;;
esac

failed=
for part in proto routes go commands python; do
	"${action}_$part" || failed="$failed $part"
done
if [ -n "$failed" ]; then
	echo "The compatibility $action failed for:$failed. See docs/compatibility.md." >&2
	exit 1
fi
