"""How feeds come to be followed, polled and stored."""
