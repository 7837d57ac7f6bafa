"""Files: text in, outputs that lose nothing, and the header of binary files."""
