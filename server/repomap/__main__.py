"""`python -m repomap`."""

import os
import sys

if __name__ == "__main__":
    # -m puts the working folder first on the path, where a workspace's json.py would be imported.
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != os.getcwd()]

    from repomap.cli import main

    sys.exit(main())
