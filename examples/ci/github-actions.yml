# Copy to .github/workflows/coverage.yml. It expects path-spectra among your devDependencies.
name: coverage

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      # Jest's and Vitest's spelling. A shard alone can't reach the project's thresholds.
      - run: npx path-spectra run --no-thresholds -- npm test -- --shard=${{ matrix.shard }}/${{ strategy.job-total }}
      # Failed tests are when the profile is worth most.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: .path-spectra/*.profile
          include-hidden-files: true
          if-no-files-found: error

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: npx path-spectra merge --require-all shards/*
      - if: ${{ !cancelled() }}
        run: npx path-spectra coverage --reporter markdown --reporter lcov --lines 80
      - if: ${{ !cancelled() }}
        run: |
          cat coverage/coverage-summary.md >> "$GITHUB_STEP_SUMMARY"
          npx path-spectra report --out coverage/path-spectra.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: coverage
          path: coverage
