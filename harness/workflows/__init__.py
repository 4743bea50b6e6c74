"""What each command does: the Python interface, and the owner of every loop."""
