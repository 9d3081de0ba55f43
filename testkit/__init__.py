"""Test equipment: Debian's Flutter laid out as a standard SDK. Never shipped."""
