"""Fitting the learned resolvers to annotated documents."""
