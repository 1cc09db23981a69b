"""Deciding a whole suite: what to prove, in which workers, and what each verdict rests on."""
