name: Installers
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm run build
      - name: Download Electron
        run: node -p "require('electron')"
      # Without CI, the test set-up lets TensorFlow be absent, as it is on macOS.
      - name: Test the window
        run: env -u CI ${{ runner.os == 'Linux' && 'xvfb-run --server-args="-screen 0 1600x1000x24"' || '' }} npm test -- test/app/main-job.test.ts -t Electron
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: installer-${{ runner.os }}
          path: |
            release/installers/*.AppImage
            release/installers/*.exe
            release/installers/*.dmg
