class PatchassayError(Exception):
    """There is no verdict. It never says anything about a patch."""


class ServerUnavailable(PatchassayError):
    """The server did not start, cannot be reached, or has failed."""


class RequestRefused(PatchassayError):
    """The server refused the request, and would refuse it again."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} (status {self.status})"
