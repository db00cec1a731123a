import sys

from recipes.papers.command import main

sys.exit(main())
