"""Holds tables as arrays, and converts them to and from pandas. Nothing here needs Java."""
