"""How large clusters are, and how far apart."""
