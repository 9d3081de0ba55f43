"""Keeping passwords and credentials out of all that we show or store."""
