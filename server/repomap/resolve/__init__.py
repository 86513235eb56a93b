"""The one graph: `update.py` makes its edges, `store.py` writes them, and `current.py` gives readers a snapshot's."""
