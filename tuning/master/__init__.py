"""Training the master: first what a tile hands a rival, then when and what to play."""
