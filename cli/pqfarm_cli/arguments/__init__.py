"""Options that commands share, and what their values name: implementations, refs and files."""
