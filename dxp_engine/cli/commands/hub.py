"""``dxp-engine hub``"""

import argparse
import asyncio
import logging
import sys
from contextlib import AbstractAsyncContextManager

from dxp_engine.cli.engine_settings import add_engine_arguments, check_data_files, engine_options
from dxp_engine.game import get_variant
from dxp_engine.server.hub import HubSettings
from dxp_engine.server.hub_stdio import serve_stdio
from dxp_engine.settings import options_of
from dxp_engine.settings.address import Address
from dxp_engine.settings.flags import add_options, read_settings
from dxp_engine.transport.trace import open_trace

EXAMPLE = """
dxp-engine hub --threads 2                   # the command to give to a GUI or a bot
dxp-engine hub --listen 127.0.0.1:27532 --trace hub.trace
"""

OPTIONS = options_of(HubSettings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, OPTIONS)
    add_engine_arguments(parser)


def run(args: argparse.Namespace) -> int:
    settings = HubSettings(engine_options(args), **read_settings(args, "hub", OPTIONS))
    address = None if settings.listen is None else Address.parse(settings.listen)
    # Fail now, with an exit status, rather than in each client's first search.
    get_variant(settings.variant)
    check_data_files(settings.engine)

    with open_trace(settings.trace, "hub", args.config) as trace:
        if address:
            from dxp_engine.server.hub_tcp import TcpTimeouts, hub_server  # A GUI need not wait.

            logging.basicConfig(level=logging.INFO, format="%(message)s")
            asyncio.run(_listen(hub_server(address, settings, trace, TcpTimeouts())))
        else:
            if sys.stdin and sys.stdin.isatty():
                print("Speaking Hub. Try: hub, init, go think, quit.", file=sys.stderr)
            asyncio.run(serve_stdio(settings, trace))
    return 0


async def _listen(server: AbstractAsyncContextManager[Address]) -> None:
    async with server as bound:
        print(f"listening for Hub clients on {bound}", flush=True)
        await asyncio.Event().wait()
