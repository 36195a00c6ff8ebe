"""The statistics that comparisons, tournaments, matches and designs share."""
