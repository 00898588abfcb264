"""Tables of figures, how they are ranked and compared, and their file formats."""
