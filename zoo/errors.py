"""The one exception for mistakes that the user can mend."""


class ZooError(Exception):
    """Bad input or settings. The command prints the message alone and exits with status 2."""
