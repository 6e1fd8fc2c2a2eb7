"""Essays and abstracts, for argument relations and ordering."""

from datamodules.catalogue.corpus import Corpus

CORPORA: dict[str, Corpus] = {}
