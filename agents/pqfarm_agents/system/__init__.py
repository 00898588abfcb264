"""The agent's machine: the sandbox, child processes and the cache."""
