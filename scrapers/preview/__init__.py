"""What SlashFeed sees at an address or in a saved file, before anything is stored."""
