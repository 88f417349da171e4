"""Listings in JSON: a reply that is data, or the data that a page carries for its scripts."""
