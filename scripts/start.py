"""Set Loopglass up if need be, and open the Studio.

Takes the same arguments as `loopglass`. Before them, `--with-otel` adds the libraries for OpenTelemetry,
and `--with-cluster` those for PostgreSQL and workers.
"""

import itertools
import sys

import environment

extras = list(itertools.takewhile(("--with-cluster", "--with-meaning", "--with-otel").__contains__, sys.argv[1:]))
if "--with-meaning" in extras:
    print("--with-meaning is no longer needed. Turn search by meaning on in the Tools page.", file=sys.stderr)
environment.prepare(*(extra.removeprefix("--with-") for extra in extras if extra != "--with-meaning"))
environment.hand_over("loopglass", *sys.argv[1 + len(extras) :])
