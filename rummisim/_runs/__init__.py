"""Playing many games: the scheduler, and the tables that it fills."""
