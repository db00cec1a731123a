"""``python -m lsgn_srl`` is the command ``lsgn-srl``."""

import sys

from lsgn_srl.commands.main import main

if __name__ == "__main__":
    sys.exit(main())
