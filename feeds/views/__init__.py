"""The pages. Each parses its request, calls the functions below, and presents the result."""
