"""The tabs of `rummisim.explore`. Only that function imports them, since they need ipywidgets."""
