"""The Django app: what is stored, who sees it, and when work runs."""
