"""Checks that another engine speaks Hub or DXP as a GUI or a referee needs it to."""
