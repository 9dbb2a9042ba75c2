name: Installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since the package needs at least the C library that it was built with.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install Qt's libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          awk '!/^#/ {print $2}' packaging/debian-libraries.txt | xargs sudo apt-get install -y xvfb
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress -y

      - run: python dev.py package

      - name: Install and self-test on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          xvfb-run -a -s "-screen 0 1280x720x24" svmstudio --self-test
      - name: Install and self-test on Windows
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process (Get-Item dist/*-setup.exe) /S -Wait
          & "$env:LOCALAPPDATA/Programs/SVM Studio/svmstudio.exe" --self-test
          exit $LASTEXITCODE
      - name: Mount and self-test on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          "$RUNNER_TEMP/image/SVM Studio.app/Contents/MacOS/svmstudio" --self-test

      - uses: actions/upload-artifact@v4
        with:
          name: svmstudio-${{ runner.os }}
          path: dist/*
