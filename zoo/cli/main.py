"""Reads the subcommand without importing torch, runs it, and turns mistakes into short messages."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from zoo.cli.arguments import build_parser
from zoo.errors import ZooError

# These take any --model.x, --data.x or --trainer.x, which are checked later against the real classes.
OPEN_COMMANDS = ("fit", "test", "predict", "sweep")


def run(argv: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    parser = build_parser()
    try:
        arguments, flags = parser.parse_known_args(argv)
        if arguments.command is None:
            parser.print_help()
            return 2 if flags else 0
        if flags and arguments.command not in OPEN_COMMANDS:
            raise ZooError(f"unknown argument {flags[0]}; see `zoo {arguments.command} --help`")
        arguments.flags = flags
        with warnings.catch_warnings(action=None if sys.warnoptions else "ignore"):
            import_module(f"zoo.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ZooError, OSError) as error:
        print(f"zoo: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("zoo: stopped", file=sys.stderr)
        return 130
    return 0


def main() -> None:
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # By default idle OpenMP threads spin so long that training crawls as soon as other work shares the cores.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
