"""The `pto-verify` command."""
