"""A running program: the protocol, exchanges and the oracle."""
