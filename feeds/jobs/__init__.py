"""Background work. django-q2 carries only the id of a lease; all else is in our own rows."""
