"""All that can say "proved": a few rules, which check whatever certificate they are given."""
