"""The processes that `serve`, `web` and `worker` run, and keeping them running."""
