"""What a linked program's symbols and debug information say."""
