"""PDF, Word, Excel, Markdown and plain text as articles."""
