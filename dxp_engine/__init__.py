"""A draughts engine and library for ten variants."""
