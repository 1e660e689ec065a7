"""What a study needs of a model: to run it on a fold, to measure it and to identify it."""
