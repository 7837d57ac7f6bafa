"""A game with people in it. ``live_game`` also serves the browser; the rest is the terminal's."""
