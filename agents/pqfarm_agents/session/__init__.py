"""A running program, the protocol that it speaks, and the oracle that it is compared with."""
