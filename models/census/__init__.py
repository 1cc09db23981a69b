"""The descriptor census: its ASL model, and a Python one that can be used by itself."""

from .census import Census, Fit, Recovery, Row, Totals

__all__ = ["Census", "Fit", "Recovery", "Row", "Totals"]
