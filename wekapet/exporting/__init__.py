"""Writes a fitted model as Python or SQL that runs without wekapet."""
