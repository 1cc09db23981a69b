"""Suites: reading their YAML, and binding it to the ASL that it speaks of."""
