"""Building and importing opening books."""
