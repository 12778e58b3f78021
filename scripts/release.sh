#!/bin/sh
# Builds the files of a release into dist/, and then runs each from an empty folder.
# docs/internals/releasing.md says what it needs.
#
#   scripts/release.sh [PART...]    a part is x86_64, aarch64, wheel, web or crate; the default is all
set -eu
cd "$(dirname "$0")/.."
checkout=$PWD
dist=$checkout/dist
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml | head -n 1)
# That of CentOS 7, and of Python's manylinux2014.
glibc=2.17
# What `perft 4` counts from the start.
count=736

mkdir -p "$dist"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tools=${XDG_CACHE_HOME:-$HOME/.cache}/alquerque-engine-ci/release-tools
[ -d "$tools" ] || python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --requirement scripts/requirements-release.txt
PATH=$tools/bin:$PATH

enter_empty_folder() {
    cd "$(mktemp -d "$work/XXXXXX")"
}

# Takes the words that start the engine.
try_engine() {
    [ "$("$@" --version)" = "alquerque-engine $version" ]
    [ "$("$@" perft 4 | tail -n 1)" = $count ]
    echo 'go depth 6' | "$@" | grep -q '^bestmove c2c3'
}

build_archive() {
    target=$1-unknown-linux-gnu
    name=alquerque-engine-$version-$1-linux
    CARGO_TARGET_DIR=target/archives CARGO_PROFILE_RELEASE_STRIP=true \
        .ci/cross cargo zigbuild --locked --release --target "$target.$glibc"
    mkdir "$work/$name"
    cp -R "target/archives/$target/release/alquerque-engine" README.md CHANGELOG.md protocol.md \
        LICENSE-* docs variants books "$work/$name"
    tar -czf "$dist/$name.tar.gz" -C "$work" "$name"

    enter_empty_folder
    tar -xzf "$dist/$name.tar.gz"
    needed=$(grep -ao 'GLIBC_[0-9.]*[0-9]' "$name/alquerque-engine" | sed 's/GLIBC_//' | sort -V | tail -n 1)
    [ "$(printf '%s\n' "$needed" $glibc | sort -V | tail -n 1)" = $glibc ]
    if [ "$1" = "$(uname -m)" ]; then
        try_engine "$name/alquerque-engine"
    else
        try_engine "qemu-$1" -L "/usr/$1-linux-gnu" "$name/alquerque-engine"
    fi
}

build_wheel() {
    maturin build --locked --release --strip --zig --compatibility manylinux2014 \
        --manifest-path python/Cargo.toml --out "$dist"

    enter_empty_folder
    python3 -m venv venv
    venv/bin/pip install --quiet "$dist/alquerque-$version"-*.whl
    [ "$(venv/bin/python -c 'import alquerque; print(len(alquerque.Game().turns()))')" = 4 ]
    try_engine venv/bin/alquerque-engine
}

build_web() {
    site=alquerque-engine-$version-site
    npm --prefix web ci
    npm --prefix web run build
    (cd web && npm pack --ignore-scripts --pack-destination "$dist")
    cp -R web/dist "$work/$site"
    tar -czf "$dist/$site.tar.gz" -C "$work" "$site"

    enter_empty_folder
    npm install --prefix . "$dist/alquerque-engine-$version.tgz"
    node --input-type=module --eval '
        import { loadEngine } from "alquerque-engine";
        (await loadEngine(console.log)).send("go perft 4");' | grep -q "^Nodes searched: $count$"
    tar -xzf "$dist/$site.tar.gz"
    SITE=$PWD/$site BACKEND=site node --test "$checkout/web/test/playing.test.js"
}

build_crate() {
    name=alquerque-engine-$version
    # Installing it is the verification.
    cargo package --locked --no-verify
    cp "target/package/$name.crate" "$dist"

    enter_empty_folder
    tar -xzf "$dist/$name.crate"
    cargo install --locked --debug --path "$name" --root .
    try_engine bin/alquerque-engine
}

[ $# -gt 0 ] || set -- x86_64 aarch64 wheel web crate
for part; do
    cd "$checkout"
    case $part in
    x86_64 | aarch64) build_archive "$part" ;;
    wheel) build_wheel ;;
    web) build_web ;;
    crate) build_crate ;;
    *)
        echo "no part is called $part" >&2
        exit 2
        ;;
    esac
    echo "$part: built and run"
done

cd "$dist"
sha256sum alquerque* >SHA256SUMS
cat SHA256SUMS
