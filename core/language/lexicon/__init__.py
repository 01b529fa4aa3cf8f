"""Word lists, word vectors and WordNet: all that differs between languages."""
