"""All that the harness knows about queens: the rules, the counts, test puzzles and common bugs."""
