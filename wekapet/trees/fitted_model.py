"""Only small/distilling.py imports this. It goes once that returns a tree and its smoother."""

from wekapet.shapes.smoothed_tree import SmoothedTree

__all__ = ["SmoothedTree"]
