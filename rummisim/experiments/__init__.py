"""Questions that take several runs: comparisons, tournaments, matches and designs."""
