"""Matching the parameters that a user gives to those that an engine lists."""

import difflib
from collections.abc import Collection, Mapping

from dxp_engine.errors import ConfigError


def unknown_parameter(name: str, known: Collection[str]) -> str:
    """Complete the words "it has ..." for a name that is not known."""
    lowered = {other.lower(): other for other in known}
    nearest = difflib.get_close_matches(name.lower(), lowered, 1)
    hint = f" (did you mean {lowered[nearest[0]]!r}?)" if nearest else ""
    return f"no parameter {name!r}{hint}; it has {', '.join(known)}"


def as_listed(parameters: Mapping[str, str], listed: Collection[str]) -> dict[str, str]:
    """Return the parameters under the engine's own names, or raise ConfigError.

    Python has no hyphen in a keyword, so an underscore may stand for one. An engine that lists
    nothing gets the names as they are. ``variant`` always passes: it vouches for the rules.
    """
    named = {}
    for name, value in parameters.items():
        hyphened = name.replace("_", "-")
        if name in listed or not listed or name == "variant":
            named[name] = value
        elif hyphened in listed:
            named[hyphened] = value
        else:
            raise ConfigError(f"it has {unknown_parameter(name, listed)}")
    return named
