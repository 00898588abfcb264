"""A whole farm on one machine: PostgreSQL, Redis, the orchestrator and a worker a board."""
