"""Saying what is wrong with a disk or a folder, and what to do about it."""

import errno

from engine.errors import StorageError

FREE_SPACE = "Free some space, then try again."
ALLOW_WRITING = "Make the folder writable for your user, then try again."


def remedy(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return FREE_SPACE
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return ALLOW_WRITING
    return "Check the folder and its disk, then try again."


def cannot_write(what: object, error: OSError) -> StorageError:
    return StorageError(f"{what} cannot be written ({error.strerror or error}). {remedy(error)}")


def explained(error: BaseException) -> StorageError | None:
    """For a door's last net. None unless the machine is plainly at fault, so that a bug still shows as one."""
    if isinstance(error, PermissionError):
        what = error.filename or "A file"
        return StorageError(f"{what} cannot be used ({error.strerror}). Check its permissions, then try again.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO):
        return cannot_write(error.filename or "A file", error)
    return None
