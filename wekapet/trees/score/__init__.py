"""PET-Score's scorecard: a teacher labels altered copies of the rows, and rules learn those."""
