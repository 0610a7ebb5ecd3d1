"""`python -m abut` is the `abut` command."""

import sys

from _abut_command import main

sys.exit(main())
