"""What a caller can ask for. Each option is declared once, for Python, flags and study files."""
