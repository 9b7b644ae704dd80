#!/bin/sh
# Installs PostgreSQL and pgvector as bin/pg, where the tests look first.
# Version 18 can hide an extension, to play a server that lacks pgvector.
set -eu
cd "$(dirname "$0")/.."

installer=$(command -v micromamba || command -v mamba || command -v conda) || {
	echo "Cannot install PostgreSQL: none of micromamba, mamba and conda is on the PATH." >&2
	exit 1
}

prefix=$PWD/bin/pg
if [ "$(id -u)" = 0 ]; then
	# Root's tests run it as another user, who may not be able to enter this clone.
	prefix=/var/cache/carryover/pg
	umask 022
fi

if [ ! -e "$prefix/.installed" ]; then
	echo "Installing PostgreSQL and pgvector from conda-forge into $prefix"
	rm -rf "$prefix"
	mkdir -p "$(dirname "$prefix")"
	"$installer" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge postgresql=18 pgvector
	touch "$prefix/.installed"
fi

if [ "$prefix" != "$PWD/bin/pg" ]; then
	mkdir -p bin
	rm -rf bin/pg
	ln -s "$prefix" bin/pg
fi
