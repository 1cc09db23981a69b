name: pto-verify
description: Prove the contracts of an ASL1 specification, or merge the reports of shards.

inputs:
  suite:
    description: The folder that holds encodings/ and properties/.
    default: "."
  shard:
    description: I/N, to prove every Nth property from the Ith.
    default: ""
  merge:
    description: A folder of shards' JSON reports, to merge instead of proving.
    default: ""
  baseline:
    description: An earlier JSON report, whose statements must still hold. Give it to shards too.
    default: ""
  reports:
    description: The folder for the reports and the counterexamples.
    default: pto-verify-reports
  arguments:
    description: More arguments, one on each line, as in --timeout=300.
    default: ""
  python-version:
    description: The Python to run on, 3.11 or later.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # -I keeps the checkout, which is the current folder, off Python's path.
    - name: Install pto-verify
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/pto-verify"
        "$RUNNER_TEMP/pto-verify/bin/python" -I -m pip install --quiet \
          -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - id: cache
      if: inputs.merge == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/pto-verify-cache
        key: pto-verify-${{ inputs.suite }}-${{ inputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: pto-verify-${{ inputs.suite }}-${{ inputs.shard }}-

    - id: run
      name: Run pto-verify
      shell: bash
      env:
        SUITE: ${{ inputs.suite }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        BASELINE: ${{ inputs.baseline }}
        REPORTS: ${{ inputs.reports }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        # Whatever the job has set, a cache that came with the checkout is never read.
        export PTO_VERIFY_CACHE="$RUNNER_TEMP/pto-verify-cache"
        if [ -n "$MERGE" ]; then words=(merge "$MERGE"/*.json); else words=(prove "$SUITE"); fi
        name=report
        if [ -n "$SHARD" ]; then
          words+=(--shard "$SHARD" --allow-empty-shard)
          name="shard-${SHARD%/*}"
        fi
        if [ -n "$BASELINE" ]; then words+=(--baseline "$BASELINE"); fi
        while IFS= read -r word; do
          if [ -n "$word" ]; then words+=("$word"); fi
        done <<< "$ARGUMENTS"
        "$RUNNER_TEMP/pto-verify/bin/pto-verify" "${words[@]}" --out "$REPORTS/counterexamples" \
          --json "$REPORTS/$name.json" --junit "$REPORTS/$name.xml" \
          --sarif "$REPORTS/$name.sarif" --html "$REPORTS/$name.html"

    - if: ${{ !cancelled() && steps.cache.outputs.cache-primary-key != '' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/pto-verify-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
