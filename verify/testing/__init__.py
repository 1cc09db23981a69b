"""Running many ASL test files against one specification, which is loaded once."""
