"""Search by meaning: the shared worker, and the client that front ends hold."""
