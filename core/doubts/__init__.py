"""Where the model thinks that an annotation is wrong, and what a reviewer can do there."""
