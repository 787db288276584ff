"""What pages share: the visitor's state, controls, the player and safe text."""
