"""Estimators that are built around another estimator."""
