"""Session state, start-up, the queue and memory."""
