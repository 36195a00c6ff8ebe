"""The solvers, which all answer the question in question.py, and their wrappers."""
