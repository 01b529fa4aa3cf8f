"""Resolvers made of rules, written once for all languages."""
