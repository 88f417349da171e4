"""The full text of an entry, out of its web page or the document that it links to."""
