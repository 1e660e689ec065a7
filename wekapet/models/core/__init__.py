"""The base classes of all estimators, and the rows that they learn from."""
