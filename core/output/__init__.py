"""From documents that were read to the file that someone asked for."""
