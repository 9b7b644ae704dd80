#!/bin/sh
# Fails unless the Go code generated from proto/ is what buf would write now.
# It compares with the work tree, not with a commit, and changes nothing.
set -eu
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

bin/tools/buf generate --output "$scratch/expected"
mkdir "$scratch/actual"
find proto server -name '*.pb.go' -o -name '*.pb.gw.go' | tar -cf - -T - | tar -xf - -C "$scratch/actual"

cd "$scratch"
if ! diff -rq expected actual; then
	echo "The generated code is out of date: run make generate." >&2
	exit 1
fi
