"""Weka's packages: those that are installed, those that a model uses, and installing more."""
