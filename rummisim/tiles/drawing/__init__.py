"""Drawing rows of labelled tiles as HTML, SVG, GIF and in matplotlib. Nothing here knows a rule."""
