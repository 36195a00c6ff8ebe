"""Training the expert and the master, and trying to beat them."""
