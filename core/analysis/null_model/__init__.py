"""What clustering finds in tables that hold no groups."""
