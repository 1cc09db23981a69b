"""Small changes to a model, and which properties notice each."""
