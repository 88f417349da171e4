"""Adding a feed or a page, and changing how it is followed."""
