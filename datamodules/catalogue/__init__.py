"""The corpora that ``--data`` knows by name."""

from datamodules.catalogue import discourse, emotions, essays, reviews, stance

CORPORA = reviews.CORPORA | stance.CORPORA | emotions.CORPORA | essays.CORPORA | discourse.CORPORA
