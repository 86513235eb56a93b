name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: node:20-bookworm # Debian, whose chromium is no snap
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        shell: bash -el {0}

  main-job:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: .venv/bin/python }
          - { os: macos-latest, python: .venv/bin/python }
          - { os: windows-latest, python: .venv/Scripts/python }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python install.py .venv
      - run: ${{ matrix.python }} benchmarks/smoke.py
        shell: bash
