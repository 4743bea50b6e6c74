"""A user's function or program, made to look like a solver."""
