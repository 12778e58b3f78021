name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: rust:1.95.0-bookworm
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: >-
          apt-get update && apt-get install -y --no-install-recommends python3-venv qemu-user
          libc6-arm64-cross chromium
      - run: >-
          rustup target add wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin
          aarch64-unknown-linux-gnu
      - run: scripts/release.sh
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: dist/alquerque*

  others:
    strategy:
      matrix:
        include:
          - { os: macos-latest, platform: aarch64-macos, binary: alquerque-engine }
          - { os: windows-latest, platform: x86_64-windows, binary: alquerque-engine.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Build the archive, and run it
        env:
          BINARY: ${{ matrix.binary }}
          PLATFORM: ${{ matrix.platform }}
          # Windows does not come with VCRUNTIME140.dll.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
        run: |
          name="alquerque-engine-${GITHUB_REF_NAME#v}-$PLATFORM"
          cargo build --locked --release
          mkdir dist "$name"
          cp -R "target/release/$BINARY" README.md CHANGELOG.md protocol.md LICENSE-* docs variants books "$name"
          "$name/$BINARY" bench
          if grep -qai 'vcruntime[0-9]*\.dll' "$name/$BINARY"; then exit 1; fi
          python -m zipfile --create "dist/$name.zip" "$name"
      - name: Build the wheel, and run it
        run: |
          pip wheel --no-deps --wheel-dir dist ./python
          pip install dist/*.whl
          alquerque-engine perft 4
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist/

  draft:
    needs: [linux, others]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum alquerque* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md." alquerque* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
