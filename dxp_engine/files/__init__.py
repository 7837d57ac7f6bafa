"""Files: text in, atomic writes, and the header of binary files."""
