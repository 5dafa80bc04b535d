"""Run the command that the arguments name, and turn its failures into exit statuses."""

import io
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence

from virgola.cli.arguments import parser
from virgola.cli.status import COULD_NOT_CHECK, INTERRUPTED
from virgola.errors import VirgolaError


def main(argv: Sequence[str] | None = None) -> int:
    # numpy has no large products to do here, and starting its threads doubles its import time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = parser().parse_args(argv)
    logging.basicConfig(format="virgola: %(message)s")
    logging.getLogger("virgola").setLevel(logging.INFO if arguments.verbose else logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        status: int = pkgutil.resolve_name(arguments.function)(arguments)
        sys.stdout.flush()
        return status
    except VirgolaError as error:
        from virgola.cli.terminal import complain

        complain(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return COULD_NOT_CHECK
