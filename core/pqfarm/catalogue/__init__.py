"""The schemes, implementations and targets that ship with pqfarm."""
