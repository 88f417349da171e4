"""Finding a user's entries by their words, and by where and when they came."""
