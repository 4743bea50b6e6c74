"""Worker processes, limits, the clock, local jobs and the cluster."""
