"""Packs a study for someone else, and verifies one by running it again."""
