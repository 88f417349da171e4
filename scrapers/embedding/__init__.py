"""Text as vectors that lie near each other when the texts mean much the same."""
