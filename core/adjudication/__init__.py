"""One annotation out of several: by a person's decisions, or by majority."""
