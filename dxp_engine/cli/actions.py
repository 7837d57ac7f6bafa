"""The actions of a command that has several, such as ``book build``."""

import argparse


def add_action(
    actions: "argparse._SubParsersAction[argparse.ArgumentParser]",
    command: str,
    name: str,
    summary: str,
    examples: str,
) -> argparse.ArgumentParser:
    """Add an action whose help ends with its own line of the command's ``examples``."""
    example = next(line for line in examples.splitlines() if f"{command} {name}" in line)
    return actions.add_parser(
        name,
        help=summary,
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
