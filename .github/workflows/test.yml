# This workflow has not run yet: so far, Shortlist has been tested on Linux only, by .ci/run.
name: Test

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
        include:
          - { os: ubuntu-latest, python: "3.11", resolution: lowest-direct }
          - { os: ubuntu-latest, python: "3.14", resolution: highest }
          - { os: macos-latest, python: "3.13", resolution: highest }
          - { os: macos-15-intel, python: "3.13", resolution: highest }
          - { os: windows-latest, python: "3.13", resolution: highest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: browser-actions/setup-chrome@v2
        id: chrome
      - run: python -m pip install uv
      - run: uv pip install --system --resolution ${{ matrix.resolution }} -e ".[dev]"
      - run: npm ci
      - if: runner.os == 'Linux' && matrix.resolution == 'highest'
        run: ruff check . && ruff format --check . && mypy && lint-imports && npm run check
      - run: pytest -m "slow or not slow"
        env:
          SHORTLIST_TEST_BROWSER: ${{ steps.chrome.outputs.chrome-path }}
