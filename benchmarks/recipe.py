"""Train the built-in weights again, by the rounds in recipe.toml.

    python benchmarks/recipe.py --out runs/recipe
    python benchmarks/recipe.py --out runs/recipe frisian losing

It needs a git clone, for the weights that the rounds start from, and the extra `network`. The same
command resumes. Each result is compared with the built-in file.
"""

import argparse
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

from dxp_engine.files.atomic import write_atomically

ROOT = Path(__file__).resolve().parent.parent
WEIGHTS = "dxp_engine/data/weights/{}.weights"
RECIPE = tomllib.loads((ROOT / "benchmarks/recipe.toml").read_text(encoding="utf-8"))


def train(variant: str, out: Path) -> Path:
    """Play the variant's rounds, after those of the one that it starts from."""
    steps = RECIPE["variants"][variant]
    if "after" in steps:
        start = train(steps["after"], out)
    else:
        start = out / f"{variant}-start.weights"
        source = f"{RECIPE['start']}:{WEIGHTS.format(variant)}"
        write_atomically(start, subprocess.check_output(["git", "show", source], cwd=ROOT))
    command = [sys.executable, "-m", "dxp_engine", "train", "--variant", variant]
    command += ["--out", str(out / variant), "--start", str(start), *shlex.split(RECIPE["flags"])]
    for number, flags in enumerate(steps["rounds"], 1):
        subprocess.run([*command, "--rounds", str(number), *shlex.split(flags)], check=True)
    return out / variant / "best.weights"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("variants", nargs="*", metavar="VARIANT", help="(default: all)")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    if unknown := set(args.variants) - set(RECIPE["variants"]):
        parser.error(f"no rounds for {min(unknown)}, only for {', '.join(RECIPE['variants'])}")
    args.out.mkdir(parents=True, exist_ok=True)
    for variant in args.variants or RECIPE["variants"]:
        made = train(variant, args.out)
        same = made.read_bytes() == (ROOT / WEIGHTS.format(variant)).read_bytes()
        print(f"{made} {'is the same as' if same else 'differs from'} the built-in weights")


if __name__ == "__main__":
    main()
