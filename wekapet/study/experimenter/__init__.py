"""Reads and writes the files of Weka's Experimenter."""
