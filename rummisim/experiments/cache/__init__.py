"""The cache of experiments: what names a call, and how its result is stored."""
