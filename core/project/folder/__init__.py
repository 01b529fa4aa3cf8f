"""A folder as the app has it: its list, its map, its ranking and changes to all of it."""
