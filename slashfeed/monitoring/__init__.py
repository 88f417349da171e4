"""How the instance is doing, for Prometheus and for staff."""
