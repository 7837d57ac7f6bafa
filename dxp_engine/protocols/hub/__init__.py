"""The Hub protocol, version 2, with no I/O.

``codec``, ``notation`` and ``level`` serve both ends; ``session`` is the engine's end.
"""
