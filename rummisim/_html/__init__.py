"""Tables and pages for Jupyter and the browser."""
