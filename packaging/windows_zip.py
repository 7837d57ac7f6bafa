"""Build the portable Windows zip on Linux, then unpack it and play with it under Wine."""

import argparse
import json
import runpy
import shutil
from pathlib import Path

import cross
import steps
from checkerboard_dll import add_dlls
from wine import Wine, windows_path
from zip_check import check_zip

_OWN_FILES = Path(__file__).parent / "windows"
_UNUSED = shutil.ignore_patterns(
    "_wmi.pyd",  # The platform module does without it, and Wine 8 aborts in it.
    *("__pycache__", "*.pdb", "*.ico", "site-packages", "ensurepip", "venv", "pydoc_data"),
    *("test", "_test*", "_ctypes_test*", "idlelib", "tkinter", "_tkinter*", "turtle*"),
)
# Windows 10 and later bring the C runtime, which conda-forge packs for older versions.
_RUNTIME = ("python.exe", "python3*.dll", "vcruntime140.dll", "vcruntime140_1.dll", "zlib.dll")
_LIBRARIES = ("ffi*.dll", "lib*.dll", "sqlite3.dll", "zlib.dll")
# Those that are left out, and SQLite, which is in the public domain
_WITHOUT_LICENCE = ("ca-certificates", "libsqlite", "pip", "tk", "tzdata", "ucrt", "vcomp14")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps.add_build_argument(parser, "windows")
    steps.add_out_argument(parser)
    parser.add_argument(
        "--tables",
        nargs="+",
        metavar="VARIANT",
        help="whose small endgame tables go in (default: those of every variant)",
    )
    args = parser.parse_args()
    steps.require(cross.COMPILER, "micromamba", "wine")
    version = runpy.run_path(str(steps.ROOT / "dxp_engine" / "version.py"))["__version__"]
    name = f"dxp-engine-{version}-windows-x64"
    stage = steps.empty_folder(args.build / "zip")
    home = stage / "dxp-engine"
    _add_python(args.build, home / "python")
    _add_engine(args.build, home)
    add_dlls(home)
    with Wine(args.build) as wine:
        # By hash, since unpacking changes file times. The first launch is then as quick as any.
        flags = "-q", "--invalidation-mode=unchecked-hash", "Lib", "packages"
        wine.run(
            home / "python" / "python.exe", "-B", "-m", "compileall", *flags, cwd=home / "python"
        )
        _add_tables(args.build / "tables", home, wine, args.tables)
        archive = Path(shutil.make_archive(str(stage / name), "zip", stage, home.name))
        check_zip(archive, wine, args.build)
    args.out.mkdir(parents=True, exist_ok=True)
    final = Path(shutil.copy(archive, args.out))
    print(f"{final}: {final.stat().st_size / 2**20:.1f} MiB")


def _add_python(build: Path, target: Path) -> None:
    python = cross.windows_python(build)
    for name in "Lib", "DLLs":
        shutil.copytree(python / name, target / name, ignore=_UNUSED)
    for folder, patterns in (python, _RUNTIME), (python / "Library" / "bin", _LIBRARIES):
        for path in (path for pattern in patterns for path in folder.glob(pattern)):
            shutil.copy(path, target if folder == python else target / "DLLs")
    # With this file Python ignores the registry, PYTHONPATH and any other Python on the machine.
    (target / f"{cross.PYTHON_LIBRARY}._pth").write_text("Lib\nDLLs\npackages\n")
    for record in (python / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        licences = Path(package["extracted_package_dir"], "info", "licenses")
        if package["name"] not in _WITHOUT_LICENCE and package["files"]:
            shutil.copytree(licences, target / "licenses" / package["name"])


def _add_engine(build: Path, home: Path) -> None:
    packages = home / "python" / "packages"
    wheels = cross.windows_wheels(build / "wheels", steps.requirements("web"))
    shutil.copytree(wheels, packages, ignore=shutil.ignore_patterns("bin"))  # Scripts for Linux
    cross.install_package(build, packages)
    for name in "docs", "config":
        steps.copy_source(name, home)
    for path in _OWN_FILES.iterdir():
        if path.suffix != ".c":  # cmd.exe misreads a script that has only line feeds.
            (home / path.name).write_text(path.read_text(), newline="\r\n")
    # The search's threads get the stack size of the program, so this must not be a small one.
    flags = "-municode", "-O2", "-s", "-Wall", "-Werror", f"-Wl,--stack,{8 << 20}"
    library = f'-DPYTHON_LIBRARY="{cross.PYTHON_LIBRARY}"'
    steps.run(
        cross.COMPILER, *flags, library, _OWN_FILES / "launcher.c", "-o", home / "dxp-engine.exe"
    )


def _add_tables(kept: Path, home: Path, wine: Wine, variants: list[str] | None) -> None:
    """The zip's own engine builds those that the last run has not left in ``kept``."""
    data = home / "python" / "packages" / "dxp_engine" / "data"
    for variant in variants or sorted(path.stem for path in (data / "weights").iterdir()):
        flags = "--small", "--variant", variant, "--bb-dir", windows_path(kept)
        print(wine.run(home / "dxp-engine.exe", "tablebase", "build", *flags, cwd=home))
        only_tables = shutil.ignore_patterns("*.lock", "*.tmp")
        shutil.copytree(kept / variant, data / "tables" / variant, ignore=only_tables)


if __name__ == "__main__":
    main()
