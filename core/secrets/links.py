"""Web addresses. The words in one label nothing, and its random parts are ids."""

import re
from bisect import bisect_right

_LINK = re.compile(r"""(?:https?://|\.(?:com|org|net|io|co|app)/)[^\s<>"'`)\]]++""")


class Links:
    def __init__(self, text: str) -> None:
        self._edges = [edge for link in _LINK.finditer(text) for edge in link.span()]

    def __contains__(self, position: int) -> bool:
        return bisect_right(self._edges, position) % 2 == 1
