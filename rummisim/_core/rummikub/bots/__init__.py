"""The built-in players.

Each is an entry point of a view and of its own memory, which holds its parameters by name and its
working space. Nothing that it writes there lasts from one turn to the next.
"""
