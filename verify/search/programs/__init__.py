"""Programs from reset, found by coverage-guided fuzzing with concolic execution."""
