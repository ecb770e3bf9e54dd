#!/bin/sh
# `npm pack` runs this, to take the bundles from a build: the one in GLREEL_BUILD, or else ../build.
set -eu
build=${GLREEL_BUILD:-../build}
if [ ! -f "$build/js-shim/glreel.js" ]; then
    echo "There is no $build/js-shim/glreel.js. Build glreel first, or set GLREEL_BUILD." >&2
    exit 1
fi
mkdir -p dist
cp "$build/js-shim/glreel.js" "$build/js-shim/glreel-companion.js" ../docs/LICENSE dist/
