"""The one pipeline: obligations, the scheduler that runs them, and their cache."""
