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

  newest-numba:
    runs-on: ubuntu-latest
    continue-on-error: true # It says whether the upper limit in pyproject.toml can be raised.
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: make .venv/dev.stamp
      - run: .venv/bin/pip install --upgrade --pre numba
      - run: .venv/bin/pytest -q -n 2 --dist loadfile

  floors:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make .venv/dev.stamp
      - run: .venv/bin/python .ci/floors.py > floors.txt && .venv/bin/pip install -r floors.txt
      - run: .venv/bin/pytest -q -n 2 --dist loadfile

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
          tests/cards tests/engine tests/games tests/stats tests/strategies
          tests/kit/test_{kit,nets}.py
