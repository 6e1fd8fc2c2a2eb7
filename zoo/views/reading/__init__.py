"""An answer arranged for a reader: what the page and the terminal both show, before either draws it."""
