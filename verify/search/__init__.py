"""Finding certificates and traces. A fault here costs time, and never gives a false proof."""
