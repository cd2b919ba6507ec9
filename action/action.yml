name: paceline
description: Judge a change with paired rounds, or add a run to the history and make its page.

inputs:
  mode:
    description: "`compare` two revisions, or `record` a run and make the history page"
    default: compare
  what:
    description: What to run, one a line. Without any, the paceline.toml
    default: ""
  filter:
    description: Only the cases whose names match this regular expression
    default: ""
  environment:
    description: NAME=VALUE pairs for the benchmarks, between blanks or one a line
    default: ""
  options:
    description: More words for paceline, one a line, such as --budget=600
    default: ""
  base:
    description: The old revision. The default is the target of a pull request's merge commit
    default: HEAD^1
  fail-on:
    description: The verdicts that fail the step, between commas. Empty for none
    default: slower
  pr:
    description: The pull request to comment on. Without one, the report goes to the job's summary
    default: ${{ github.event.pull_request.number }}
  key:
    description: Each key keeps a comment of its own, as for each machine of a matrix
    default: report
  name:
    description: The name that a recorded run is saved as
    default: baseline
  branch:
    description: The branch that keeps the recorded runs
    default: benchmark-history
  token:
    description: For the comment and the push. No benchmark gets it
    default: ${{ github.token }}

outputs:
  page:
    description: The folder with the history's index.html, once it is made
    value: ${{ steps.publish.outputs.page }}

runs:
  using: composite
  steps:
    - id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/find"'
    - id: cache
      if: steps.find.outputs.key
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.find.outputs.prefix }}
        key: ${{ steps.find.outputs.key }}
    - if: steps.find.outputs.key
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install"'
      env:
        PREFIX: ${{ steps.find.outputs.prefix }}
    # At once: a verdict may fail the job, and no benchmark has run yet that could change the folder.
    - if: steps.find.outputs.key && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.find.outputs.prefix }}
        key: ${{ steps.find.outputs.key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/measure"'
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_WHAT: ${{ inputs.what }}
        INPUT_FILTER: ${{ inputs.filter }}
        INPUT_ENVIRONMENT: ${{ inputs.environment }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_NAME: ${{ inputs.name }}
    - if: inputs.mode == 'compare'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/comment"'
      env:
        INPUT_PR: ${{ inputs.pr }}
        INPUT_KEY: ${{ inputs.key }}
        GITHUB_TOKEN: ${{ inputs.token }}
    - id: publish
      if: inputs.mode == 'record'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/publish"'
      env:
        INPUT_BRANCH: ${{ inputs.branch }}
        GITHUB_TOKEN: ${{ inputs.token }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/conclude"'
