"""Holding a run against a baseline, so that no proof is lost or weakened unseen."""
