"""A package, or the `tests` that Canaille installs would shadow this one in a child process."""
