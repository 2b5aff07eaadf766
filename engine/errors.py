class UserError(Exception):
    """Something a person can put right. The message names the cause and the next step."""


class StorageError(UserError):
    """The home folder or its database cannot be used."""


class CapReached(UserError):
    """Too little is left of a cap that runs share."""


class BadTask(UserError):
    """The fault is in the task, its inputs or its attachments. The message says nothing of the agent's set-up."""


class NotFound(UserError):
    """There is no such thing, or it is not this person's."""


class Busy(UserError):
    def __init__(self, reason: str, seconds: int) -> None:
        super().__init__(reason)
        self.seconds = seconds


class FieldErrors(UserError):
    """A form can show each of these beside its field."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(problems.values()))
        self.problems = problems


class NotAllowed(UserError):
    """The owner has not let this member do it."""

    def __init__(self, why: str = "Only the teacher can do that.") -> None:
        super().__init__(why)


class TakenOver(StorageError):
    def __init__(self) -> None:
        super().__init__("Another process has taken this over, since this one was out of touch for too long.")
