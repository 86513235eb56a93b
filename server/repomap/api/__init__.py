"""The one facade behind every front end."""
