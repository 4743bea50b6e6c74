"""What the commands share: arguments, loaded solvers, checked calls, witnesses and verdicts."""
