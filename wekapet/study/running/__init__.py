"""Runs a study's folds on threads, in subprocesses or on a cluster."""
