"""``dxp-engine web``"""

import argparse
import asyncio
import importlib.util
import threading
import webbrowser
from pathlib import Path

from dxp_engine.cli.engine_settings import check_data_files, engine_options
from dxp_engine.engine import ENGINE_OPTIONS, EngineOptions
from dxp_engine.errors import ConfigError
from dxp_engine.settings import Option
from dxp_engine.settings.flags import add_options, read_settings
from dxp_engine.transport.tcp import LOOPBACK, Address
from dxp_engine.web.limits import WebSettings

EXAMPLE = """
dxp-engine web                          # then open the address that it prints
dxp-engine web --watch runs/match       # also show a running match
dxp-engine web --listen 0.0.0.0:8080    # let a friend on your network join
"""

_PORT = 8080
_LIMITS = (
    Option("max-games", int, "games kept at once", 1, 10_000),
    Option("max-searches", int, "analyses and hints at once, and as many engine moves", 1, 64),
)
_CHOSEN_BY_THE_PAGE = ("skill", "multipv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--listen",
        default=f"{LOOPBACK}:{_PORT}",
        metavar="HOST:PORT",
        help="where to serve; port 0 takes any free port (default: %(default)s)",
    )
    parser.add_argument(
        "--open", action=argparse.BooleanOptionalAction, help="show the board in your browser"
    )
    parser.add_argument(
        "--watch",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="the folder of a match or tournament to show; may be repeated",
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name by which browsers reach this machine; may be repeated",
    )
    add_options(parser, _LIMITS, WebSettings())
    options = [option for option in ENGINE_OPTIONS if option.name not in _CHOSEN_BY_THE_PAGE]
    add_options(parser.add_argument_group("engine"), options, EngineOptions())


def run(args: argparse.Namespace) -> int:
    if importlib.util.find_spec("aiohttp") is None:
        raise ConfigError("the browser board needs aiohttp: pip install 'dxp-engine[web]'")
    settings = WebSettings(
        engine_options(args),
        tuple(args.watch),
        tuple(Address.parse(name, _PORT).host for name in args.allow_host),
        **read_settings(args, "web", _LIMITS),
    )
    for folder in settings.watch:
        if not folder.is_dir():
            raise ConfigError(f"there is no folder {folder} to watch")
    check_data_files(settings.engine)
    asyncio.run(_serve(Address.parse(args.listen, _PORT), settings, bool(args.open)))
    return 0


async def _serve(address: Address, settings: WebSettings, show: bool) -> None:
    from dxp_engine.web.app import shared_host, web_server

    async with web_server(address, settings) as bound:
        own = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(bound.host, bound.host)
        url = f"http://{Address(own, bound.port)}/"
        print(f"The board is at {url}", flush=True)
        if show:  # For some browsers, the call lasts as long as they run.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        if shared := shared_host(address, settings):
            print(
                f"Anyone who can reach http://{Address(shared, bound.port)}/ can use it", flush=True
            )
        await asyncio.Event().wait()
