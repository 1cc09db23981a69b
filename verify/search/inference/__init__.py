"""Guessing state invariants, loop invariants and summaries, which the kernel then checks."""
