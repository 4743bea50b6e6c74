"""What the harness makes of any problem from its model alone: rules, test puzzles and causes."""
