"""Jobs from submission to verdict: scheduling, leases and the broker."""
