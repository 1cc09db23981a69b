"""Looking for dynamic errors in every function of a specification, with no suite."""
