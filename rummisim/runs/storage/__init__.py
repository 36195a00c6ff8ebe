"""Runs and sweeps on disk: a manifest in JSON, and chunks of games in Parquet."""
