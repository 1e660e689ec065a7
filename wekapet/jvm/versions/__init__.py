"""Runs other versions of Weka beside the bundled one, and knows where their answers differ."""
