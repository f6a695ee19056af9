#!/bin/sh
# Makes configure from a git checkout. Release tarballs have it already.
set -eu
cd "$(dirname "$0")"
exec autoreconf --install "$@"
