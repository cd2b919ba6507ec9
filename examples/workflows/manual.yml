# Judges one pull request on request. That runs its code in a job that may comment, so read it first.
# Set the repository variable PACELINE_REPOSITORY to the OWNER/NAME of paceline's repository.
name: Benchmarks on request

on:
  workflow_dispatch:
    inputs:
      pr:
        description: The pull request's number
        type: number
        required: true
      filter:
        description: Only the cases that match this regular expression
        type: string
      environment:
        description: For the benchmarks, as in OMP_PROC_BIND=close MY_CACHE=0
        type: string

permissions:
  contents: read
  pull-requests: write

jobs:
  compare:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          ref: refs/pull/${{ inputs.pr }}/merge
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.PACELINE_REPOSITORY }}
          path: .paceline-tool
          persist-credentials: false
      - uses: ./.paceline-tool/action
        with:
          pr: ${{ inputs.pr }}
          filter: ${{ inputs.filter }}
          environment: ${{ inputs.environment }}
          key: manual
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: benchmarks
          path: ${{ runner.temp }}/paceline-report
