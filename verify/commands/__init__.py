"""What each command asks of the pipeline."""
