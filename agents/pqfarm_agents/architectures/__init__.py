"""What differs between kinds of CPU, one module each."""
