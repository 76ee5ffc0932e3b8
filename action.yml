name: testbite
description: Breaks the changed code on purpose, and annotates the lines that no test would miss.

inputs:
  working-directory:
    description: The folder in which testbite runs.
    default: .
  base:
    description: The branch or commit to compare with. By default it is that of the pull request or push.
  args:
    description: More words for `check`, such as paths or --python. `hunt` gets those that it takes. No shell expands them.
  fail-under:
    description: Fail if the mutation score is below this, as 80.
  fail-on-survivors:
    description: Fail if any mutant survives or is not covered.
    default: 'false'
  api-key:
    description: The key of the model. With it the action runs `hunt`, and without it `check`. Of shards, only the first hunts.
  model:
    description: The model for `hunt`, as anthropic/NAME, openai/NAME or google/NAME.
  gate-confidence:
    description: Fail if `hunt` has a finding of this confidence or more.
    default: '0.8'
  hunt-args:
    description: More words for `hunt` alone, such as --spec.
  upload-sarif:
    description: 'Send the results to code scanning. It needs the permission security-events: write.'
    default: 'false'

outputs:
  exit-code:
    description: The exit code of testbite.
    value: ${{ steps.run.outputs.exit-code }}
  reports:
    description: The folder with the reports, as JSON, Markdown, SARIF and HTML.
    value: ${{ steps.run.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Build testbite
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -f dist/cli/main.js ] || node scripts/ready.mjs

    # Only on a throwaway machine. Ubuntu's AppArmor would deny bubblewrap its namespaces.
    - name: Install the sandbox
      if: runner.os == 'Linux' && runner.environment == 'github-hosted'
      continue-on-error: true
      shell: bash
      run: |
        command -v bwrap || { sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap; }
        sudo sysctl -q -e -w kernel.apparmor_restrict_unprivileged_userns=0

    - name: Find the base
      id: base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TESTBITE_INPUT_BASE: ${{ inputs.base }}
        TESTBITE_INPUT_ARGS: ${{ inputs.args }}
      run: node "$GITHUB_ACTION_PATH/dist/cli/action/main.js" base

    - name: Restore the cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.base.outputs.cache-paths }}
        key: ${{ steps.base.outputs.cache-prefix }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.base.outputs.cache-prefix }}

    - name: Run testbite
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TESTBITE_INPUT_BASE: ${{ steps.base.outputs.base }}
        TESTBITE_INPUT_ARGS: ${{ inputs.args }}
        TESTBITE_INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        TESTBITE_INPUT_FAIL_ON_SURVIVORS: ${{ inputs.fail-on-survivors }}
        TESTBITE_INPUT_API_KEY: ${{ inputs.api-key }}
        TESTBITE_INPUT_MODEL: ${{ inputs.model }}
        TESTBITE_INPUT_GATE_CONFIDENCE: ${{ inputs.gate-confidence }}
        TESTBITE_INPUT_HUNT_ARGS: ${{ inputs.hunt-args }}
      run: node "$GITHUB_ACTION_PATH/dist/cli/action/main.js" run

    - name: Save the cache
      if: ${{ !cancelled() && steps.run.outputs.exit-code != '' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.base.outputs.cache-paths }}
        key: ${{ steps.base.outputs.cache-prefix }}${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.run.outputs.has-sarif == 'true' }}
      # GitHub refuses a partial run, which keeps its alerts open.
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.run.outputs.reports }}
