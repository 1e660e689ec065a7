"""Compares another implementation with Weka."""
