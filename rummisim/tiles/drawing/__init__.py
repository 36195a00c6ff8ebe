"""Drawing rows of labelled tiles as HTML, as SVG and in matplotlib. Nothing here knows a rule."""
