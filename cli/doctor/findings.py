"""What a check can find, with the words for it and for its fix."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, unique

from core.harnesses import harness_keys

_REINSTALL = "Run: {enter}outcome hook install --harness {harness}{flag}"
_REGISTER = "Run: outcome mcp install --harness {harness}"
_NETWORK = "Check the network and OUTCOME_TELEGRAM_API_URL, then try again."
_RESTORE = "Stop the bot, move the ledger's files aside, then run: outcome restore BACKUP"
_TRY_HOOK = "Restart your agent and finish one turn."


class Grade(StrEnum):
    OK = "ok"
    WARNING = "warning"  # Worth a look, and it may be meant.
    FAILED = "failed"  # Turns, digests or taps are not getting through.


@unique
class Seen(Enum):
    """The first word of a name is the check that finds it."""

    def __init__(self, found: str, fix: str | None = None) -> None:
        self.found, self.fix = found, fix

    SETTINGS_READ = "Valid. They come from the environment, then {file}"
    SETTINGS_WRONG = ("{cause}", "Correct it in the environment or in {file:quoted}")
    SETTINGS_UNKNOWN = ("{name} is not a setting and is ignored.", "Did you mean {meant}?")
    SETTINGS_GONE = ("{name} no longer does anything: {why}.", "Remove it.")
    SETTINGS_UNSAVED = (
        "Only this shell has {names}, so a bot that runs as a service does not.",
        "Set the same in {file:quoted}",
    )
    SETTINGS_EXPOSED = ("{file} is readable by others.", "Run: chmod 600 {file:quoted}")
    SETTINGS_OPEN_WEBHOOK = (
        "The webhook has no secret, so the bot will not start.",
        "Set OUTCOME_WEBHOOK_SECRET to the output of: openssl rand -hex 32",
    )
    DATABASE_CURRENT = "{where}, at the newest schema ({schema})"
    DATABASE_AWAY = (
        "{cause}",
        "Check that the server runs, the disk has room and OUTCOME_DATABASE_URL is right.",
    )
    DATABASE_NEWER = ("{cause}", "Install the newest Outcome Review on this machine.")
    DATABASE_OLD_SQLITE = ("{cause}", "Until then, turns wait in the spool.")
    DATABASE_UNUSABLE = (
        "{cause}",
        "Correct OUTCOME_DATABASE_URL, or move a damaged ledger aside and run `outcome restore`.",
    )
    DATABASE_EXPOSED = (
        "The host's public key can reach these tables: {tables}",
        "As their owner, run for each: ALTER TABLE name ENABLE ROW LEVEL SECURITY",
    )
    TOKEN_ELSEWHERE = "None is needed here: another machine runs @{bot}."
    TOKEN_WORKS = "It belongs to @{bot}."
    TOKEN_MISSING = ("None is set.", "On the machine that runs the bot, run: outcome init")
    TOKEN_REFUSED = ("Telegram refused it.", "Get it from @BotFather, then run: outcome init")
    TOKEN_UNCHECKED = ("{cause}", _NETWORK)
    CHAT_FOUND = "The digest goes to {name} ({chat})."
    CHAT_UNPAIRED = (
        "Nobody is allowed to use the bot yet.",
        "Run `outcome serve` and open the link that it prints, or set OUTCOME_ALLOWED_USERS.",
    )
    CHAT_REFUSED = (
        "Telegram refused chat {chat}: {cause}",
        "Unblock the bot or add it to the group, and send it /start. Check OUTCOME_CHAT_ID.",
    )
    CHAT_UNCHECKED = ("It could not be checked. {cause}", _NETWORK)
    CHAT_UNREACHED = (
        "These get no digest: {people}.",
        "Ask them to send the bot /start, or to run: outcome join",
    )
    CHAT_UNJOINED = (
        "Nobody has joined from this machine, which has {count:draft}.",
        "To get their digest and keep them private, run: outcome join",
    )
    BOT_DEAF = (
        "{cause}",
        "Make OUTCOME_WEBHOOK_URL reachable, or unset it so that the bot polls.",
    )
    BOT_RUNNING = "It is running on this machine."
    BOT_ELSEWHERE = "It is not running here, and no digest is overdue."
    BOT_STOPPED = ("It is not running, so no digest will come.", "Run: outcome serve")
    MAIL_READ = "The mailbox was read {age} ago."
    MAIL_UNREAD = ("The mailbox has not been read for {age}.", "Run: outcome mail sync")
    MAIL_UNTRIED = ("The mailbox has not been read yet.", "Run: outcome mail sync")
    MAIL_FAILED = ("{cause}", "Then run: outcome mail sync")
    HOOK_INSTALLED = "Installed in {file}"
    HOOK_IN_PLUGIN = "{agent} has it from the plugin {plugin}."
    HOOK_UNTRUSTED = (
        "{agent} has not been told to trust the hook in {file}, so it skips it.",
        "Open /hooks in {agent}, and trust it.",
    )
    HOOK_NOT_HERE = (
        "{agent} reads {file} only when it is started in that project's root, and not here.",
        "Here, run: outcome hook install --harness {harness} --project",
    )
    HOOK_IN_CONTAINER = (
        "{agent} runs in a container, where the hook cannot.",
        "Now and then, or from cron, run: outcome backfill --apply",
    )
    HOOK_MISSING = (
        "It is not installed, so this machine captures nothing.",
        f"Where your agent runs, run: outcome hook install --harness {'|'.join(harness_keys())}",
    )
    HOOK_UNREADABLE = ("{cause}", "Mend that file, which the agent cannot read either.")
    HOOK_BROKEN = ("{file} calls {gone}, which is gone.", _REINSTALL)
    HOOK_OTHER_HOME = ("{file} spools to another OUTCOME_HOME, {its_home}", _REINSTALL)
    HOOK_OTHER_SETTINGS = ("{file} reads other settings, from {its_settings}", _REINSTALL)
    HOOK_DISABLED = ("{setting} turns off every hook in {file}", "Remove that setting.")
    HOOK_UNSAVED_DATABASE = (
        "OUTCOME_DATABASE_URL is from this shell. An agent started elsewhere feeds another ledger.",
        "Set it in {file:quoted}",
    )
    HOOK_PROJECTS_DAMAGED = (
        "{cause}",
        "Then run `outcome sync`: turns are set aside till then.",
    )
    HOOK_FIRED = "It last fired {age} ago."
    HOOK_NEVER_FIRED = ("It has never fired.", _TRY_HOOK)
    HOOK_QUIET = ("It last fired {age} ago.", _TRY_HOOK)
    HOOK_ERRORS = ("{count:error} in a day. The last: {last}", "Read {file:quoted}")
    MCP_INSTALLED = "{agent} has the server in {file}"
    MCP_UNREADABLE = (
        "The list of servers is unreadable. {cause}",
        "Mend that file, which the agent cannot read either.",
    )
    MCP_BROKEN = ("{file} starts the server with {gone}, which is gone.", _REGISTER)
    MCP_UNSURE = ("{file} does not tell the server which ledger is yours.", _REGISTER)
    SPOOL_FLOWING = "Nothing is stuck."
    SPOOL_STUCK = ("{count:turn} did not reach the ledger.", "Run: outcome sync")
    SPOOL_REJECTED = (
        "{count:turn} could not be stored. The cause is in {log}",
        "Mend the cause and run `outcome sync`, or delete {spool:quoted}/*.rejected",
    )
    SKILLS_ALIKE = "No skill has copies that differ."
    SKILLS_DIFFER = (
        "The copies of {name} in {root} differ: {copies}",
        "Copy the text that you want over the others. A promotion also does that.",
    )
    SKILLS_UNREADABLE = (
        "Cannot read {root}: {cause}",
        "Mend its permissions. On macOS, give the program that runs the bot Full Disk Access.",
    )
    SKILLS_UNRANKED = (
        "{name} in {root} is unranked: {cause}",
        "Mend that. What is not the skill's text can be listed in a .gitignore in its folder.",
    )
    SNAPSHOTS_SECRET = (
        "The upgrade took {files} out of old snapshots of {name}. Earlier backups still hold it.",
        "Change any secret in it that others may have read.",
    )
    CLASSIFIER_INVALID = ("{cause}", "Delete that file, or run: outcome train")
    LEDGER_SOUND = "It is whole, and its tallies equal a recount."
    LEDGER_DAMAGED = ("It is damaged: {cause}", _RESTORE)
    LEDGER_MISCOUNTED = (
        "The tallies differ from the signals, so rankings are wrong.",
        "Run: outcome doctor --recount",
    )


@dataclass(frozen=True)
class Finding:
    grade: Grade
    seen: Seen
    facts: Mapping[str, object]

    @property
    def check(self) -> str:
        return self.seen.name.partition("_")[0].lower()


def ok(seen: Seen, **facts: object) -> Finding:
    return Finding(Grade.OK, seen, facts)


def warning(seen: Seen, **facts: object) -> Finding:
    return Finding(Grade.WARNING, seen, facts)


def failed(seen: Seen, **facts: object) -> Finding:
    return Finding(Grade.FAILED, seen, facts)
