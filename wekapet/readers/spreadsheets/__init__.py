"""Reads CSV files and xlsx workbooks, whose columns do not declare their types."""
