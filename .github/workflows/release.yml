# Builds the wheels, the programs and the site, and keeps them as the run's artifacts. Nothing is
# published, except the site when a run by hand asks for that.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      publish-site:
        description: Publish the site on GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  packages:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: ./.github/actions/rust
      - run: python scripts/release dist
      - uses: actions/upload-artifact@v7
        with:
          name: plyline-${{ matrix.system }}
          path: dist

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/rust
      - run: rustup target add wasm32-unknown-unknown
      - run: scripts/site dist
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  publish-site:
    if: inputs.publish-site
    needs: site
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
