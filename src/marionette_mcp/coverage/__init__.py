"""Which of the app's own lines have run."""
