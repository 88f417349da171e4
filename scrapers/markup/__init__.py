"""HTML, links and dates, whichever source they came from."""
