"""One module for each model that `corefmap train` makes, named after it. Each has `command`."""
