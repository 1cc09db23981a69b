"""An executable model of the memory-threading pass, for programs of any size."""
