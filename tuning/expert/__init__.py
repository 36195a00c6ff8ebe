"""Training the expert."""
