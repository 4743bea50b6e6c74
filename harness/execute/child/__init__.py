"""What runs in a worker process, beside the solver."""
