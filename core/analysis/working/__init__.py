"""“Show the working”: each method's intermediate tables."""
