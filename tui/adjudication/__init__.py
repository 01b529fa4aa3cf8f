"""The three panes on a new journal, with each annotator's choice in place of suggestions."""
