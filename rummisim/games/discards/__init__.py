"""Okey, Okey 101, American and International."""
