"""One module a command, named after it. Each has `command`: a function or a `typer.Typer`."""
