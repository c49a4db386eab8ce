"""Moved to `hook.critic.session_log`."""

from hook.critic.session_log import Awaiting, await_verdict

__all__ = ["Awaiting", "await_verdict"]
