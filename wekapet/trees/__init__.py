"""Trees as parallel arrays, and the ways to get probabilities from them. No Java."""
