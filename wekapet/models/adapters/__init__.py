"""Runs the estimators of other libraries, and users' own code."""
