"""How tiles are typed and drawn."""
