"""Formal verification of instruction-set specifications written in ASL1."""
