"""One connected app, across its restarts."""
