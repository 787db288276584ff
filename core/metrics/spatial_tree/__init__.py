"""A k-d tree whose leaves are the kernel's tiles, and exact searches of it.

A search takes TILE rows down the tree together. One vector operation bounds their costs to a box, and only
the rows that the box may still help are measured against its leaves. Where boxes bound nothing, every leaf
is visited, so the same code serves every metric.

A *place* is a position in the tree's order of the rows.
"""

from .tree import Found, SpatialTree, nearest_neighbours

__all__ = ["Found", "SpatialTree", "nearest_neighbours"]
