"""The schema, one module a topic."""
