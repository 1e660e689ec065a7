"""Finds where a tree or a network that a candidate hands over first differs from Weka's."""
