"""Set Loopglass up if need be, and open the Studio. Takes the same arguments as `loopglass`."""

import sys

import environment

environment.prepare()
environment.hand_over("loopglass", *sys.argv[1:])
