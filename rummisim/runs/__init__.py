"""Many games: playing them, their tables and summaries, and saving them."""
