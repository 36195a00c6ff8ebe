"""The presets, and which switches may go together."""
