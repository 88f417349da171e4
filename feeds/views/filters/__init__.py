"""The pages on which filters are made, and hidden entries are brought back."""
