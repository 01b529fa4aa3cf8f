"""Lists and prompts, which open below the text so that it can show what they point at."""
