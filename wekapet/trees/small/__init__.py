"""PET-Small's tree: a forest labels altered copies of the rows, and a tree learns those."""
