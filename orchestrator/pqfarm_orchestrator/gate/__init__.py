"""Projects, their commits, and the steps in their history."""
