"""Requests in code: what is handed to something that sends it, and which URL that is."""
