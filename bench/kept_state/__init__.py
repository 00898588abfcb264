"""What an implementation gains by keeping state between calls."""
