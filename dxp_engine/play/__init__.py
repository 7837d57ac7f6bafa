"""A game in the terminal: ``table`` holds it, ``session`` runs it, and ``board`` draws it."""
