"""Pages with their pictures, as WARC."""
