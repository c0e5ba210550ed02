name: patchassay gate
description: Passes a pull request only when it is shown to fix something and to break nothing
inputs:
  base:
    description: What the branch is to be merged into. The default is the base of the pull request.
    default: ""
  directory:
    description: The project's folder in the repository.
    default: "."
  poc:
    description: A command that fails while the flaw is there, in place of the branch's tests.
    default: ""
  deadline:
    description: Seconds after which the gate gives up, and says in which phase it was.
    default: ""
  breaks-nothing:
    description: With true, a branch passes if it breaks none of the base's tests, even if nothing shows a fix.
    default: "false"
  accept-label:
    description: Adding this label accepts the base's tests that the branch breaks. The workflow must run on `labeled`.
    default: patchassay-accept
outputs:
  outcome:
    description: correct, no-regression, ineffective, over-fix, error, no-evidence or unscored
    value: ${{ steps.gate.outputs.outcome }}
  reports:
    description: A folder with gate.md, gate.xml and gate.json.
    value: ${{ steps.gate.outputs.reports }}
runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    - id: gate
      shell: bash
      # As variables, so that no text of a pull request is ever read as a script.
      env:
        BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        DIRECTORY: ${{ inputs.directory }}
        POC: ${{ inputs.poc }}
        DEADLINE: ${{ inputs.deadline }}
        BREAKS_NOTHING: ${{ inputs.breaks-nothing }}
        IS_ACCEPTED: ${{ github.event.action == 'labeled' && github.event.label.name == inputs.accept-label }}
      run: bash "$GITHUB_ACTION_PATH/action/gate.sh"
