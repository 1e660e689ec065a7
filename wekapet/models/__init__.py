"""scikit-learn estimators, and the table of named models."""
