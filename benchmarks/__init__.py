"""SlashFeed measured beside Miniflux: `python -m benchmarks --help`."""
