"""The master: it weighs real plays by what they hand its rivals, and searches the endgame."""
