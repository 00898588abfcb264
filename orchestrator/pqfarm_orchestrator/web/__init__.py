"""What the pages and the API share: a request's transaction, its caller and its limits."""
