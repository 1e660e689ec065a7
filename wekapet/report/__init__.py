"""Tables, pages and papers from a study."""
