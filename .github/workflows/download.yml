# Builds the download for each system, and checks that it can race and train. See docs/maintaining/releasing.md.
name: Download

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The Linux download needs a C library at least as new as its builder's, so that builder is an old one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build
        run: python run.py bundle --out dist --json > built.json
      - name: Race and train in the download
        run: |
          python -c "import json, shutil; shutil.unpack_archive(json.load(open('built.json'))['archive'], 'unpacked')"
          launcher=$(python -c "import json; print(json.load(open('built.json'))['launcher'], end='')")
          "unpacked/$launcher" race --headless --laps 1
          "unpacked/$launcher" train --generations 2
      - uses: actions/upload-artifact@v4
        with:
          name: Evolap-${{ runner.os }}
          path: dist/Evolap-*
          compression-level: 0
