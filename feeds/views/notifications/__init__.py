"""The pages for where notifications go."""
