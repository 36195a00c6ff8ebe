"""The tabs of `rummisim.explore`. Only that function imports them, as they need ipywidgets."""
