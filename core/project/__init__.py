"""Work on files and folders: reading them, opening one, and what a team does with them."""
