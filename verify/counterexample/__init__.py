"""Counterexamples: replayed, shrunk and written out."""
