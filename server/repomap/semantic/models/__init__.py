"""Models as embedders: found or downloaded, compiled once, and run."""
