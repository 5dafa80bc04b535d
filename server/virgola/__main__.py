import sys

from virgola.cli.main import main

sys.exit(main())
