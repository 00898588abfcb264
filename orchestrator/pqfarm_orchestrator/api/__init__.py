"""The routes under `/api/v1`, and the probes. Each parses, calls a lower layer and returns."""
