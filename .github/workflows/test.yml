name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  unit:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      # Under CI=true a test fails where it would skip for want of a program or a sandbox.
      CI: "false"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go vet ./...
      - run: go test -short ./...
      # It exits 1 if this system's process table cannot be read.
      - run: go run . doctor

  all:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      image: golang:1.26-bookworm
      # The tests' sandbox needs user namespaces.
      options: --privileged
    steps:
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends bzip2 nodejs npm
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run
