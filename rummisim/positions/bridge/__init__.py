"""From Python objects to the kernels' records, and back."""
