"""The study of Liang, Zhang and Yan (2006)."""
