"""Building opening books, and learning from self-play, which needs the ``train`` extra."""
