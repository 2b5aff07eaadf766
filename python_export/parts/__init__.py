"""The code of exported scripts. Loopglass never imports it: it copies out the definitions that an agent needs."""
