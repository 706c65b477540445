# Builds, tests and packs each platform on a runner of its own, and makes one Maven repository of them. It publishes nothing.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: rustup default 1.95
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      # The tests of the other crates start Unix's tools.
      - if: runner.os == 'Windows'
        run: cargo test --locked --lib --package suitescope-os --package suitescope-recording --package suitescope-profile
      - if: runner.os != 'Windows'
        run: cargo quick --locked
      - name: Pack
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            source scripts/platforms/toolchains.sh
            use_old_glibc "$(uname -m)"
          fi
          scripts/pack-release.sh dist
      - if: runner.os == 'Linux'
        run: |
          source scripts/platforms/toolchains.sh
          binary=$(echo dist/*.exe)
          require_old_glibc "$binary" "$("$binary" agent-path)"
      - run: python scripts/platforms/scenario.py --save dist/${{ matrix.runner }}.json -- dist/*.exe
      - uses: actions/upload-artifact@v4
        with: { name: "dist-${{ matrix.runner }}", path: dist }

  alpine:
    runs-on: ubuntu-24.04
    container: rust:1.95-alpine
    env:
      LANG: C.UTF-8
    steps:
      - shell: sh
        run: apk add bash git maven musl-dev openjdk17-jdk python3 tar
      - uses: actions/checkout@v4
      - run: scripts/pack-release.sh dist
      - run: python3 scripts/platforms/scenario.py --save dist/alpine.json -- dist/*.exe
      - uses: actions/upload-artifact@v4
        with: { name: dist-alpine, path: dist }

  repository:
    needs: [build, alpine]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: actions/download-artifact@v4
        with: { pattern: dist-*, merge-multiple: true, path: dist }
      - name: Every platform gave Linux's answers
        run: for answers in dist/*.json; do diff --strip-trailing-cr dist/ubuntu-24.04.json "$answers"; done
      - run: scripts/make-repository.sh dist repository
      - id: made
        run: |
          folder=$(echo repository/dev/suitescope/suitescope/*)
          echo "version=${folder##*/}" >> "$GITHUB_OUTPUT"
          echo "hashes=$(xargs < "$folder/SHA256SUMS")" >> "$GITHUB_OUTPUT"
      - uses: ./
        with:
          repository: file://${{ github.workspace }}/repository
          version: ${{ steps.made.outputs.version }}
          sha256: ${{ steps.made.outputs.hashes }}
      - run: suitescope --version
      - uses: actions/upload-artifact@v4
        with: { name: repository, path: repository }
