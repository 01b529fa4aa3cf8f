"""The default resolver: the link head of the neural model, with the features that it reads."""
