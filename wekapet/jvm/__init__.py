"""The only package that talks to Java."""
