"""Sentences, words and layout. Nothing here needs torch."""
