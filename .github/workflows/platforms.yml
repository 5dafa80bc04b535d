# Linux runs everything, through scripts/test. This runs the product's own tests elsewhere.
name: Windows and macOS

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: backbones-${{ runner.os }}-${{ hashFiles('server/virgola/models/**/manifest.json') }}
      - run: python -m pip install --editable '.[test]'
      - run: virgola download --all
      - run: virgola doctor
      # The flag is for the tests' own files. The servers that they start do not inherit it.
      - run: python -X utf8 -m pytest -q -rfEs --ignore tests/export --ignore tests/editors
      - run: npm test
        if: ${{ !cancelled() }}
      - run: npm run package
        if: ${{ !cancelled() }}
