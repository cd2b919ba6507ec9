# Judges each pull request against the branch that it goes into, and keeps one comment up to date.
# In the line with OWNER, write the owner of paceline's repository, and the commit that you want.
name: Benchmarks

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: benchmarks-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: OWNER/paceline/action@aaad4528f27f02d8bb5ed810bbabbccc80339ade
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: benchmarks
          path: ${{ runner.temp }}/paceline-report
