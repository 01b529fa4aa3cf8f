"""Writing the finished corpus."""
