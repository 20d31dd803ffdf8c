name: Set up safegh
description: >-
  Puts safegh on the job's PATH, also under the name gh, and allows writes to the workflow's repository.
  End the job with the finish action, under "if: always()".

inputs:
  preset:
    description: basic or standard. The default is that of the runner's policy, which cannot be lowered.
    default: ""
  allow:
    description: More targets, spelled as in the policy's allow, with commas, spaces or lines between them.
    default: ""
  agents:
    description: The agents that get the hook, such as claude, with commas, spaces or lines between them.
    default: ""

runs:
  using: composite
  steps:
    - name: Set up safegh
      shell: bash
      env:
        INPUT_PRESET: ${{ inputs.preset }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_AGENTS: ${{ inputs.agents }}
      run: bash "$GITHUB_ACTION_PATH/setup.sh"
