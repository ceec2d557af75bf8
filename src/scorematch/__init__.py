"""Fit unnormalised models by score matching and its relatives."""
