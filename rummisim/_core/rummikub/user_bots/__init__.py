"""The view as a user's numba-compiled bot sees it.

Unlike other kernels, these may allocate, and are compiled only when such a bot uses them.
"""
