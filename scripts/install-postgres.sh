#!/bin/sh
# Installs PostgreSQL and pgvector into bin/pg, where the tests look first.
# It needs 18 or later to test a server that lacks pgvector.
set -eu
cd "$(dirname "$0")/.."

for installer in micromamba mamba conda; do
	if command -v "$installer" >/dev/null; then
		echo "Installing PostgreSQL and pgvector from conda-forge into bin/pg"
		rm -rf bin/pg
		exec "$installer" create --quiet --yes --prefix "$PWD/bin/pg" \
			--override-channels --channel conda-forge postgresql=18 pgvector
	fi
done
echo "Cannot install PostgreSQL: none of micromamba, mamba and conda is on the PATH." >&2
exit 1
