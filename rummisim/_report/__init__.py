"""The page that `rummisim.report` makes."""
