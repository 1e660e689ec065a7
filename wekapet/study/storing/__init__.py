"""What a study keeps, and the folder that it is kept in."""
