"""A perfect annotator, played through the workbench's own actions, with every key counted."""
