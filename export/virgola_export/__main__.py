"""For `accelerate launch --module virgola_export`."""

import sys

from virgola_export.cli import main

sys.exit(main())
