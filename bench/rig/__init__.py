"""What the benchmarks share: running a job, counting CPU time and printing a table."""
