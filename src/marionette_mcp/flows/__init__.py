"""Flows: what an agent did, as a file that runs again with no model."""
