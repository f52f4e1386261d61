name: test

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: make test-all
      - run: make test-wheel

  macos:
    runs-on: macos-latest # Apple silicon. Numba has no wheel for Intel Macs.
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: make test-wheel
      - run: .venv/bin/pytest -q -rs -n 2 --dist loadfile

  windows:
    runs-on: windows-latest
    steps:
      - run: git config --global core.autocrlf false # Bash scripts need their own line ends.
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip wheel --quiet --no-deps --wheel-dir dist .
      - run: .ci/try-install python "$PWD"/dist/*.whl
      - run: python -m pip install --quiet --editable ".[dev]"
      - name: Run the tests that need no POSIX signals, limits or links
        env:
          PYTHONUTF8: "1" # The tests read pages and reports in the default encoding.
        run: >-
          python -m pytest -q -n 2 --dist loadfile
          tests/gin tests/rummy tests/stats tests/strategies
          tests/test_{catalog,kit,melds,nets,notation,play_versions,streams}.py
