"""The APIs through which other apps read, and the feeds that SlashFeed publishes."""
