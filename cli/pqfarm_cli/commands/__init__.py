"""A module a command: its docstring is the help, and its namesake is the function or group."""
