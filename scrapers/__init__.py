"""URLs and bytes in, frozen dataclasses out. Nothing here imports Django."""
