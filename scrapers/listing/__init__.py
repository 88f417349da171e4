"""Pages and JSON that list posts, and the rules that read them."""
