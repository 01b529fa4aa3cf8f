"""The view of a folder, or of a file of many documents: their list, and one map over them."""
