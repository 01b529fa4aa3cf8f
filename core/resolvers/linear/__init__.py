"""The resolvers `pairs` and `ranker`, which add up weighted features."""
