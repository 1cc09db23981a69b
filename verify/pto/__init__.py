"""The conventions of the PTO specification: NDF clauses, and the form of its tests."""
