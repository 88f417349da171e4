"""What each user sees, and what they have done with it."""
