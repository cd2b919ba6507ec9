# Judges one pull request on request. That runs its code in a job that may comment, so read it first.
# In the line with OWNER, write the owner of paceline's repository, and the commit that you want.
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
      - uses: OWNER/paceline/action@aaad4528f27f02d8bb5ed810bbabbccc80339ade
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
