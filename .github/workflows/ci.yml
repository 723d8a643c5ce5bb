name: CI

on:
  push:
    branches: [main]
  pull_request:

jobs:
  ci:
    runs-on: ubuntu-latest
    # The instruction counts in bench/ are recorded for this image's compiler.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$PWD"
      - run: bash .ci/run
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: benchmarks
          path: build/benchmarks.json
