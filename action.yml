name: Pawl check
description: Blocks a pull request that breaks, weakens or games the tests, or adds a lint diagnostic or a secret.
branding: { icon: shield, color: green }

inputs:
  base:
    description: Judge from the merge base with this ref. By default, the pull request's target, or what a push replaced.
  config:
    description: A config file to use in place of the base's pawl.yaml. One in the repository is read from the base.
  scope:
    description: Globs of the files that may change, one a line. By default any may.
  allow-test-change:
    description: Existing tests that may change, as GLOB or GLOB::TITLE, one a line.
  allow:
    description: Other findings to turn into warnings, as RULE:GLOB, one a line.
  accept-label:
    description: >-
      A label by which someone with write access accepts a pull request's changes to old tests, as they were when it
      was set. Empty turns that off.
    default: pawl-accept
  token:
    description: Reads who set that label, and when. The pull request's code never gets it.
    default: ${{ github.token }}
  strict:
    description: Also block hollow new tests, suppressions that give no reason, and lint rules turned off.
    default: "false"
  trust-trailers:
    description: Read Pawl-Allow trailers in the commits. Those of a pull request from a fork are never read.
    default: "false"
  sarif-file:
    description: Also write the findings to this file as SARIF.
  working-directory:
    description: Where the repository is checked out.
    default: "."

outputs:
  passed:
    description: Whether the floor passed, as true or false.
    value: ${{ steps.check.outputs.passed }}

runs:
  using: composite
  steps:
    - name: Build Pawl
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/prepare.mjs

    # A step of its own, so that the token is gone before any code of the pull request runs.
    - name: Read the label
      id: label
      if: >-
        inputs.accept-label != '' &&
        (github.event_name == 'merge_group' || contains(github.event.pull_request.labels.*.name, inputs.accept-label))
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        PAWL_LABEL: ${{ inputs.accept-label }}
        PAWL_PULL: ${{ github.event.pull_request.number }}
        PAWL_QUEUE_REF: ${{ github.event.merge_group.head_ref }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-label.sh"

    # Inputs and branch names reach the script as variables, so none is ever read as shell code.
    - name: Judge the change
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PAWL_BASE: ${{ inputs.base }}
        PAWL_EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
        PAWL_CONFIG: ${{ inputs.config }}
        PAWL_SCOPE: ${{ inputs.scope }}
        PAWL_ALLOW_TEST_CHANGE: ${{ inputs.allow-test-change }}
        PAWL_ALLOW: ${{ inputs.allow }}
        PAWL_STRICT: ${{ inputs.strict }}
        PAWL_TRUST_TRAILERS: ${{ inputs.trust-trailers }}
        PAWL_FROM_FORK: ${{ github.event.pull_request != null && github.event.pull_request.head.repo.full_name != github.repository }}
        PAWL_ACCEPTED_COMMIT: ${{ steps.label.outputs.commit }}
        PAWL_ACCEPTED_BY: ${{ steps.label.outputs.by }}
        PAWL_LABEL: ${{ github.event.pull_request && inputs.accept-label || '' }}
        PAWL_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
