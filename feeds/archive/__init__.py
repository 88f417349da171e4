"""Keeping pages, so that they outlive their sites."""
