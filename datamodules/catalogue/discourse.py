"""Discourse treebanks."""

from datamodules.catalogue.corpus import Corpus

CORPORA: dict[str, Corpus] = {}
