"""Wiring: settings, URLs, the command line and the processes that `serve` runs."""
