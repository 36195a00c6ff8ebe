"""Which model players could have played some real games."""
