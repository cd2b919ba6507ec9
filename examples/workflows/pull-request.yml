# Judges each pull request against the branch that it goes into, and keeps one comment up to date.
# Set the repository variable PACELINE_REPOSITORY to the OWNER/NAME of paceline's repository.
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
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.PACELINE_REPOSITORY }}
          path: .paceline-tool
          persist-credentials: false
      - uses: ./.paceline-tool/action
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: benchmarks
          path: ${{ runner.temp }}/paceline-report
