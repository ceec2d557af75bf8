"""Synthetic data, image patches, and readers for the files that users bring."""
