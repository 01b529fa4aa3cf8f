"""Learning a layer on top of the model from annotated sentences, a few at a time."""
