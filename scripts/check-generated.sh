#!/bin/sh
# Fails unless the code generated from proto/ is what would be written now.
# It compares with the work tree, not with a commit, and changes nothing.
set -eu
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

bin/programs/buf generate --output "$scratch/expected"
python=client/python/src/carryover/_proto
scripts/generate-python.sh "$scratch/expected/$python"
mkdir "$scratch/actual"
find proto server $python -name '*.pb.go' -o -name '*.pb.gw.go' -o -name 'openapi.*.json' -o -path "$python/*.py" -o -path "$python/*.pyi" |
	tar -cf - -T - | tar -xf - -C "$scratch/actual"

cd "$scratch"
if ! diff -rq expected actual; then
	echo "The generated code is out of date: run make generate." >&2
	exit 1
fi
