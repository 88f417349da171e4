"""The Google Reader API."""
