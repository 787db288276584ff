"""Each method at work, and the player."""
