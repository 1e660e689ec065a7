"""Saves and loads models, in wekapet's format and in Weka's."""
