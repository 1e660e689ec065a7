"""Estimators that run wholly in Weka."""
