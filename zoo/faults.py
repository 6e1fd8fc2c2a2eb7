"""What a failure says: which file could not be written, and how to go on."""

from collections.abc import Iterator
from contextlib import contextmanager

from zoo.errors import ZooError


class Terminated(KeyboardInterrupt):
    """SIGTERM, which stops the work as Ctrl-C does."""


class WriteError(ZooError):
    """Such as a full disk."""


@contextmanager
def writing(target: object) -> Iterator[None]:
    """Name the target, as the error of a full disk does not."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"cannot write {target}: {error.strerror or error}") from None


@contextmanager
def advising(advice: str) -> Iterator[None]:
    """Add this to the message of a stop that the work can go on from."""
    try:
        yield
    except (KeyboardInterrupt, WriteError) as error:
        error.add_note(advice)
        raise
