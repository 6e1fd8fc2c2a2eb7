"""From raw text to a labelled discourse tree, after Sun and Kong (2018)."""
