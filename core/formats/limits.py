"""The limits that hold for every format."""

MAX_BYTES = 1 << 30  # of a file, also when it is unpacked
