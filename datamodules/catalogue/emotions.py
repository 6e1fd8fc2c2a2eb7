"""Emotions with their causes."""

from datamodules.catalogue.corpus import Corpus

CORPORA: dict[str, Corpus] = {}
