"""`python -m corefmap` is the `corefmap` command."""

from corefmap.tui.cli import main

if __name__ == "__main__":
    main()
