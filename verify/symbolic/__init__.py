"""Runs a checked program on terms, merging at joins."""
