"""A search, step by step: as a story, as JSON lines, and as a page that plays it."""
