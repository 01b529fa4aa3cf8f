"""Which files of a folder are documents, and which journal stands for each."""
