"""The pages that connect other apps: tokens, and published feeds."""
