"""The built-in problems, one CPMpy model to a file. A user's problem is the same kind of file."""
