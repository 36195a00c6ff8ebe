"""Games written down as plain text, from what one seat knew."""
