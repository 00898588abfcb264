"""What clients and agents exchange with the orchestrator, over HTTP and through Redis."""
