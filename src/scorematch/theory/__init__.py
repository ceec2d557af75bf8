"""Divergences, operators and scale space, computed exactly on grids and tables."""
