"""Whether an implementation is right. The target reports, and this code judges."""
