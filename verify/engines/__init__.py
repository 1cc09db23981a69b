"""From claims to proofs and replayed traces."""
