"""Reads and writes data files. ``reading.read_table`` chooses the reader for a file."""
