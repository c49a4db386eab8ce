"""The installed command, for what needs a process of its own."""

import sys
from pathlib import Path

OUTCOME = str(Path(sys.executable).with_name("outcome"))
