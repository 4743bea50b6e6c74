"""The records, and saving, loading and comparing them."""
