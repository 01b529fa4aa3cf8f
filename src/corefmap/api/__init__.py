"""What the package `corefmap` offers to other programs. Import it from there."""
