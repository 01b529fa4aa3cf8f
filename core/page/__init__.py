"""One self-contained HTML page of annotated documents or of a diff, for people with no terminal."""
