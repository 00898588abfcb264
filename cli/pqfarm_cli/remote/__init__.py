"""Uses a farm through its API."""
