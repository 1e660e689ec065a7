"""Searches for departures that give the candidate's answers, and tests what it finds."""
