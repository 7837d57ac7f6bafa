"""Checks of this installation, and of how another engine speaks Hub or DXP."""
