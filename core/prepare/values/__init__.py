"""Each feature's logarithm, limits, scale and fill."""
