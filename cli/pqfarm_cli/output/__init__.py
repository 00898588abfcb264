"""What the commands print. Results go to standard output, and all else to standard error."""
