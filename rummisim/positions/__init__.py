"""One position: typing it, drawing it and solving it."""
