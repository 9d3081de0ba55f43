"""Eyes and hands for AI coding agents in a running Flutter app."""

__version__ = "1.0.0"
