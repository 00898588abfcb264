"""The order of a job."""
