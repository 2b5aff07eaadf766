"""A page hands its run view a signed ticket, which opens one run to one member for a while."""

import secrets

from itsdangerous import BadData, TimestampSigner

EDITOR = "editor"
"""In a run's place, for the ticket that opens the editor's routes."""
_LIFETIME_SECONDS = 3600
_RENEWAL_SECONDS = 600


class _Signer(TimestampSigner):
    def get_timestamp(self) -> int:
        """A ticket stays the same for a while, so that a rerun finds the view unchanged and need not send it again."""
        return super().get_timestamp() // _RENEWAL_SECONDS * _RENEWAL_SECONDS


_SIGNER = _Signer(secrets.token_bytes(32))


def issue(member: str, run_id: str) -> str:
    return _SIGNER.sign(f"{member}:{run_id}").decode()


def admits(ticket: str, member: str, run_id: str) -> bool:
    try:
        return _SIGNER.unsign(ticket, max_age=_LIFETIME_SECONDS - _RENEWAL_SECONDS).decode() == f"{member}:{run_id}"
    except BadData:
        return False
