name: platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      MIO_CUA_ARTIFACT_DIR: ${{ github.workspace }}/runs
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the desktop and its applications
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends xvfb openbox dbus at-spi2-core xclip \
            fonts-dejavu-core fonts-wqy-microhei adwaita-icon-theme galculator mousepad thunar
      - name: Install mio-cua
        run: python -m pip install --constraint constraints.txt ".[dev]"
      - name: Doctor
        run: mio-cua doctor --json
      - name: Conformance suite
        if: ${{ !cancelled() }}
        run: python -m pytest tests/desktop/conformance
      - name: Windows's own tests
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: python -m pytest tests/desktop/windows/native
      - name: Smoke tasks
        if: ${{ !cancelled() }}
        run: mio-cua smoke --junit smoke.xml
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: runs-${{ matrix.os }}
          path: |
            runs
            smoke.xml
