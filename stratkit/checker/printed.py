"""A stand-in for standard output."""

import io

UNWATCHED = True  # an answer may print


class Printed(io.StringIO):
    """Keeps the first `most` characters, so that a loop that prints cannot fill the memory."""

    encoding = "utf-8"

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def write(self, text: str) -> int:
        super().write(text[: self._most - self.tell()])
        return len(text)

    def take(self) -> str:
        """What has been written since the last time."""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text
