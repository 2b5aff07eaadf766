"""What is said when a provider does not answer."""

from python_export.parts.filled_in import LIMITS
from python_export.parts.run import RUN, Stop, at_limit


def failure(error: Exception, key: str | None) -> Stop:
    said = str(error).replace(key, "[key]") if key else str(error)  # Providers repeat a wrong key.
    why = f"The model could not be used. Check its key, its name and its address. The client says: {said}"
    return at_limit("time") if RUN.seconds >= LIMITS["seconds"] else Stop("error", why)
