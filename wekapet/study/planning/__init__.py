"""What a study is to run: its data sets, its folds and its models."""
