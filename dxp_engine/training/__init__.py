"""Learning from self-play. Needs the ``train`` extra."""
