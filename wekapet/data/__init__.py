"""Tables as arrays, and their passage to and from pandas. No Java."""
