"""What kind of thing each column holds, and which columns are clustered."""
