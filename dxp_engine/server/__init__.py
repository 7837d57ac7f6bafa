"""Asyncio drivers that put a player behind a protocol."""
