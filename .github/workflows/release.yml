# Builds a wheel and an archive for each system. A tag such as v0.1.0 makes them a draft release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out wheels
      - name: Judge an example with the wheel
        run: .ci/try-wheel wheels/*.whl
      - name: Pack the same binary as an archive
        env:
          NAME: judge-${{ matrix.target }}
        run: |
          mkdir "$NAME" release
          unzip -j wheels/*.whl '*/scripts/judge' '*/judge.1' -d "$NAME"
          chmod +x "$NAME/judge"
          cp -r README.md LICENSE docs "$NAME"
          tar czf "release/$NAME.tar.gz" "$NAME"
          cp wheels/*.whl release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum judge-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes judge-* SHA256SUMS
