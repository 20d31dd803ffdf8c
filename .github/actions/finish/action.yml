# A composite action has no post step, and cannot borrow one from a JavaScript action beside it:
# "uses: ./path" is looked up in the caller's workspace, where there may be no checkout. The runner
# also uploads each step's summary when that step ends. So the job's last step has to write it.
name: Finish with safegh
description: >-
  Puts the summary of safegh's log on the job's page, and removes the hooks that the setup action registered.
  Make it the job's last step, under "if: always()".

runs:
  using: composite
  steps:
    - name: Summarize the log and remove the hooks
      if: always()
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/finish.sh"
