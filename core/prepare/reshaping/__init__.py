"""Tables whose rows are not the things to cluster: logs, long tables, and those that lie on their side."""
