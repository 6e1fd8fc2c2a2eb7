"""The formats of reviews with replies."""

from datamodules.formats import rr
from datamodules.formats.base import Formats

FORMATS = Formats(rr.read_columns, lambda value, origin: [rr.from_mlmc(value, origin) if rr.is_mlmc(value) else value])
