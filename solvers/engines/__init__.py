"""Models for solver libraries, one library to a file."""
