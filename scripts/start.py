"""Set Loopglass up if need be, and open the Studio.

Takes the same arguments as `loopglass`. Before them, `--with-otel` adds the libraries for OpenTelemetry,
and `--with-cluster` those for PostgreSQL and workers.
"""

import itertools
import sys

import environment

extras = list(itertools.takewhile(("--with-cluster", "--with-otel").__contains__, sys.argv[1:]))
environment.prepare(*(extra.removeprefix("--with-") for extra in extras))
environment.hand_over("loopglass", *sys.argv[1 + len(extras) :])
