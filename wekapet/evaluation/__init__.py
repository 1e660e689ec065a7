"""One model on one table, as the Explorer's Classify tab reports it."""
