"""Markov chains, their diagnostics, and annealed importance sampling."""
