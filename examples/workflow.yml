# Copy this to .github/workflows/, and put the owner of your copy of pto-verify for OWNER.
name: Proofs

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  prove:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/pto-verify@main
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          # Only a shard can decide whether a changed property still gives what the baseline had.
          baseline: proof-baseline.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: pto-verify-reports/shard-${{ matrix.shard }}.json
          overwrite: true

  # Make this job the required check. It fails when a shard is missing.
  gate:
    needs: prove
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      # In a private repository, the upload to code scanning must be able to read its own run.
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
          merge-multiple: true
      - uses: OWNER/pto-verify@main
        with:
          merge: ${{ runner.temp }}/shards
          baseline: proof-baseline.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: proof-report
          path: pto-verify-reports
          overwrite: true
      # Drop this step if the repository has no code scanning.
      - if: ${{ !cancelled() && hashFiles('pto-verify-reports/report.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: pto-verify-reports/report.sarif
