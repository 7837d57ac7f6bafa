"""The browser board: an aiohttp server, and the pages in ``static`` that it serves."""
