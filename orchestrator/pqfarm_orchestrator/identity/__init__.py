"""Accounts, tokens, and who may see and do what."""
