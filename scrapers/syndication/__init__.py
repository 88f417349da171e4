"""Feeds: RSS, RDF, Atom and JSON Feed, how to find them, and OPML lists of them."""
