"""Each simulated plugin, through its real package. `scripts/test-plugins` runs these."""
