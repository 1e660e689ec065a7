"""Cross-validated comparisons: folds, work, storage and results."""
