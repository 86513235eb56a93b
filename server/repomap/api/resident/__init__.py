"""The resident process, which keeps large workspaces open between shell commands, and with them all derived data.

It runs the same `RepoMap` methods as a command would, and each still looks at every file first. It prints nothing and
writes nothing to a workspace. Whenever it is busy, outdated or gone, the command does the work itself.
"""
