"""Flockview timed beside its peers. Run `python -m benchmarks`."""
