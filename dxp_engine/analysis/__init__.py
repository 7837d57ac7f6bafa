"""Learning from the engine: annotated games, reports and puzzles."""
