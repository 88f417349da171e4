"""The REST API, which is that of Miniflux. Only `urls` is imported before its first request."""
