"""Matches and tournaments: the referee, openings, schedules, statistics and results on disk."""
