"""Turns a study's stored predictions into scores and tests. Nothing here needs Java."""
