"""The exact move solver. docs/solver.md explains how the parts fit together."""
