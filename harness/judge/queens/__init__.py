"""All that the harness knows about queens: the rules, test puzzles and common bugs."""
