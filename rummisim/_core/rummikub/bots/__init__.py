"""The built-in players. Each reads a view and writes its move there."""
