"""``dxp-engine hub``"""

import argparse
import asyncio
import logging
import sys
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from dxp_engine.cli.engine_settings import add_engine_arguments, check_data_files, engine_options
from dxp_engine.game import get_variant
from dxp_engine.protocols.hub.session import NUMBERING
from dxp_engine.server.hub import HubSettings
from dxp_engine.server.hub_stdio import serve_stdio
from dxp_engine.server.hub_tcp import Timeouts, hub_server
from dxp_engine.settings import Option
from dxp_engine.settings.flags import add_options, read_settings
from dxp_engine.transport.tcp import Address
from dxp_engine.transport.trace import Trace

EXAMPLE = """
dxp-engine hub --threads 2                   # the command to give to a GUI or a bot
dxp-engine hub --listen 127.0.0.1:27532 --trace hub.trace
"""

_MAX_CONNECTIONS = 8

OPTIONS = (
    Option("variant", str, "the rules, until the client sets others", metavar="NAME"),
    NUMBERING,
    Option("listen", str, "serve on TCP, not on stdin and stdout", metavar="HOST:PORT"),
    Option("max-connections", int, f"TCP clients at once (default: {_MAX_CONNECTIONS})", 1, 1000),
    Option(
        "idle-timeout",
        float,
        f"how long a TCP client may go with no command or search (default: {Timeouts().idle:g})",
        0.1,
        1e9,
        metavar="SECONDS",
    ),
    Option("trace", Path, "append the traffic, both ways and with times, to this file"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_options(parser, OPTIONS, HubSettings())
    add_engine_arguments(parser)


def run(args: argparse.Namespace) -> int:
    values = read_settings(args, "hub", OPTIONS)
    address = Address.parse(values.pop("listen")) if "listen" in values else None
    max_connections = values.pop("max_connections", _MAX_CONNECTIONS)
    timeouts = Timeouts(idle=values.pop("idle_timeout", Timeouts().idle))
    trace_path = values.pop("trace", None)
    settings = HubSettings(engine_options(args), **values)
    # Fail now, with an exit status, rather than in each client's first search.
    get_variant(settings.variant)
    check_data_files(settings.engine)

    with Trace(trace_path, "hub") as trace:
        if address:
            logging.basicConfig(level=logging.INFO, format="%(message)s")
            asyncio.run(_listen(hub_server(address, settings, trace, max_connections, timeouts)))
        else:
            if sys.stdin and sys.stdin.isatty():
                print("Speaking Hub. Try: hub, init, go think, quit.", file=sys.stderr)
            asyncio.run(serve_stdio(settings, trace))
    return 0


async def _listen(server: AbstractAsyncContextManager[Address]) -> None:
    async with server as bound:
        print(f"listening for Hub clients on {bound}", flush=True)
        await asyncio.Event().wait()
