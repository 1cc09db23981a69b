"""Whether two revisions of a specification behave alike."""
