"""One figure a module: tables -> Figure, with no fitting.

The arguments of ``draw`` name the tables that it gets, and the module's docstring is the caption.
"""
