"""What an implementation costs: cycles, stack and heap."""
