"""`python -m core` is the `flockview` command in a checkout."""

import sys

from .cli import main

sys.exit(main())
