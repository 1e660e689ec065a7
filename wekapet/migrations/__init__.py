"""Turns what earlier releases stored into today's form. No other code knows an old format."""
