"""ARFF, CSV and xlsx files."""
