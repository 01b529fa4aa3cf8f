"""Several people's work: who does what, how far they agree, and what has changed."""
