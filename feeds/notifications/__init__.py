"""Telling users, somewhere else, of entries that their filters match and of feeds that break."""
