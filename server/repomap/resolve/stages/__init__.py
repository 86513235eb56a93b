"""The stages of resolving, one to a module. `update.py` runs them in order."""
