"""Describes a fitted tree: as an outline, as rules, as JSON, or for one row."""
