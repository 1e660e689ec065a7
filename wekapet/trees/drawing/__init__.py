"""Lays out any tree or network as text, DOT or SVG."""
