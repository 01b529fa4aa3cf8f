"""The default resolver: a small network that ranks whole entities."""
