# shellcheck shell=bash
# What the demo, test and bench scripts share. They run from the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit

step() {
    echo "== $* (at $SECONDS s)" >&2
}

# build_in FOLDER [CMAKE_OPTION...] [-- TARGET...]: builds, and shows the output only of a failure.
build_in() {
    local folder=$1 options=()
    shift
    while (($#)) && [[ $1 != -- ]]; do
        options+=("$1")
        shift
    done
    mkdir -p "$folder"
    # A folder that the user configured keeps its generator.
    [[ -f $folder/CMakeCache.txt ]] || options+=(-G Ninja)
    if ! { cmake -S . -B "$folder" "${options[@]}" && cmake --build "$folder" --parallel "$(nproc)" "$@"; } \
        >"$folder/build.log" 2>&1; then
        cat "$folder/build.log" >&2
        return 1
    fi
}

install_node_packages() {
    local stamp=tests/node_modules/.glreel-lock.json
    if ! cmp -s tests/package-lock.json "$stamp"; then
        echo "Installing the npm packages of tests/package.json into tests/node_modules" >&2
        (cd tests && npm ci --silent)
        cp tests/package-lock.json "$stamp"
    fi
}
