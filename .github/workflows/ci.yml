# This workflow has never run on GitHub. The tests that need real dumps and labels in ../shared skip there.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm  # .ci/run installs Debian's packages, as root
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # the upgrade tests run earlier releases
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory '*'  # the checkout is not root's
      - run: .ci/install-debian default-jdk-headless maven
      - run: .ci/run
