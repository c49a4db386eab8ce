"""The words for what `outcome doctor` finds, and for what to do about it."""

import shlex
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from cli.doctor.findings import Finding, Grade, Seen
from cli.output import table
from core.harnesses import harness_keys
from core.text import counted

_REINSTALL = "Run: {enter}outcome hook install --harness {harness}{flag}"
_NETWORK = "Check the network and OUTCOME_TELEGRAM_API_URL, then try again."
_RESTORE = "Stop the bot, move the ledger's files aside, then run: outcome restore BACKUP"
_TRY_HOOK = "Restart your agent and finish one turn."

# What was found, and its fix.
WORDING: dict[Seen, tuple[str, str | None]] = {
    Seen.SETTINGS_READ: ("Valid. They come from the environment, then {file}", None),
    Seen.SETTINGS_WRONG: ("{cause}", "Correct it in the environment or in {file:quoted}"),
    Seen.SETTINGS_UNKNOWN: ("{name} is not a setting and is ignored.", "Did you mean {meant}?"),
    Seen.SETTINGS_EXPOSED: ("{file} is readable by others.", "Run: chmod 600 {file:quoted}"),
    Seen.SETTINGS_OPEN_WEBHOOK: (
        "The webhook has no secret, so the bot will not start.",
        "Set OUTCOME_WEBHOOK_SECRET to the output of: openssl rand -hex 32",
    ),
    Seen.DATABASE_CURRENT: ("{where}, at the newest schema ({schema})", None),
    Seen.DATABASE_AWAY: (
        "{cause}",
        "Check that the server runs, the disk has room and OUTCOME_DATABASE_URL is right.",
    ),
    Seen.DATABASE_NEWER: ("{cause}", "Install the newest Outcome Review on this machine."),
    Seen.DATABASE_UNUSABLE: (
        "{cause}",
        "Correct OUTCOME_DATABASE_URL, or move a damaged ledger aside and run `outcome restore`.",
    ),
    Seen.DATABASE_EXPOSED: (
        "The host's public key can reach these tables: {tables}",
        "As their owner, run for each: ALTER TABLE name ENABLE ROW LEVEL SECURITY",
    ),
    Seen.TOKEN_ELSEWHERE: ("None is needed here: another machine runs @{bot}.", None),
    Seen.TOKEN_WORKS: ("It belongs to @{bot}.", None),
    Seen.TOKEN_MISSING: ("None is set.", "On the machine that runs the bot, run: outcome init"),
    Seen.TOKEN_REFUSED: ("Telegram refused it.", "Get it from @BotFather, then run: outcome init"),
    Seen.TOKEN_UNCHECKED: ("{cause}", _NETWORK),
    Seen.CHAT_FOUND: ("The digest goes to {name} ({chat}).", None),
    Seen.CHAT_UNPAIRED: (
        "Nobody is allowed to use the bot yet.",
        "Run `outcome serve` and open the link that it prints, or set OUTCOME_ALLOWED_USERS.",
    ),
    Seen.CHAT_REFUSED: (
        "Telegram refused chat {chat}: {cause}",
        "Unblock the bot or add it to the group, and send it /start. Check OUTCOME_CHAT_ID.",
    ),
    Seen.CHAT_UNCHECKED: ("{cause}", _NETWORK),
    Seen.CHAT_UNREACHED: (
        "These get no digest: {people}.",
        "Ask them to send the bot /start, or to run: outcome join",
    ),
    Seen.BOT_DEAF: (
        "{cause}",
        "Make OUTCOME_WEBHOOK_URL reachable, or unset it so that the bot polls.",
    ),
    Seen.BOT_RUNNING: ("It is running on this machine.", None),
    Seen.BOT_ELSEWHERE: ("It is not running here, and no digest is overdue.", None),
    Seen.BOT_STOPPED: ("It is not running, so no digest will come.", "Run: outcome serve"),
    Seen.HOOK_INSTALLED: ("Installed in {file}", None),
    Seen.HOOK_IN_PLUGIN: ("{agent} has it from the plugin {plugin}.", None),
    Seen.HOOK_UNTRUSTED: (
        "{agent} has not been told to trust the hook in {file}, so it skips it.",
        "Open /hooks in {agent}, and trust it.",
    ),
    Seen.HOOK_MISSING: (
        "It is not installed, so this machine captures nothing.",
        f"Where your agent runs, run: outcome hook install --harness {'|'.join(harness_keys())}",
    ),
    Seen.HOOK_UNREADABLE: ("{cause}", "Mend that file, which the agent cannot read either."),
    Seen.HOOK_BROKEN: ("{file} calls {gone}, which is gone.", _REINSTALL),
    Seen.HOOK_OTHER_HOME: ("{file} spools to another OUTCOME_HOME, {its_home}", _REINSTALL),
    Seen.HOOK_OTHER_SETTINGS: ("{file} reads other settings, from {its_settings}", _REINSTALL),
    Seen.HOOK_DISABLED: ("{setting} turns off every hook in {file}", "Remove that setting."),
    Seen.HOOK_UNSAVED_DATABASE: (
        "OUTCOME_DATABASE_URL is from this shell. An agent started elsewhere feeds another ledger.",
        "Set it in {file:quoted}",
    ),
    Seen.HOOK_PROJECTS_DAMAGED: (
        "{cause}",
        "Then run `outcome sync`: turns are set aside till then.",
    ),
    Seen.HOOK_FIRED: ("It last fired {age} ago.", None),
    Seen.HOOK_NEVER_FIRED: ("It has never fired.", _TRY_HOOK),
    Seen.HOOK_QUIET: ("It last fired {age} ago.", _TRY_HOOK),
    Seen.HOOK_ERRORS: ("{count:error} in a day. The last: {last}", "Read {file:quoted}"),
    Seen.SPOOL_FLOWING: ("Nothing is stuck.", None),
    Seen.SPOOL_STUCK: ("{count:turn} did not reach the ledger.", "Run: outcome sync"),
    Seen.SPOOL_REJECTED: (
        "{count:turn} could not be stored. The cause is in {log}",
        "Mend the cause and run `outcome sync`, or delete {spool:quoted}/*.rejected",
    ),
    Seen.SKILLS_ALIKE: ("No skill has copies that differ.", None),
    Seen.SKILLS_DIFFER: (
        "The copies of {name} in {root} differ: {copies}",
        "Copy the text that you want over the others. A promotion also does that.",
    ),
    Seen.SKILLS_UNREADABLE: ("Cannot read {root}: {cause}", "Mend it or its permissions."),
    Seen.SKILLS_UNRANKED: (
        "{name} in {root} is unranked: {cause}",
        "Mend that. What is not the skill's text can be listed in a .gitignore in its folder.",
    ),
    Seen.SNAPSHOTS_SECRET: (
        "An old snapshot of {name} holds a secret file: {files}",
        "Run: outcome snapshots scrub",
    ),
    Seen.CLASSIFIER_INVALID: ("{cause}", "Delete that file, or run: outcome train"),
    Seen.LEDGER_SOUND: ("It is whole, and its tallies equal a recount.", None),
    Seen.LEDGER_DAMAGED: ("It is damaged: {cause}", _RESTORE),
    Seen.LEDGER_MISCOUNTED: (
        "The tallies differ from the signals, so rankings are wrong.",
        "Run: outcome doctor --recount",
    ),
}


class _Fact:
    """Lets a template ask for `{count:noun}`, or for `{path:quoted}` inside a command."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __format__(self, spec: str) -> str:
        match self._value:
            case int(number) if spec:
                return counted(number, spec)
            case Path() as path if spec:
                return shlex.quote(str(path))
            case timedelta() as age:
                return _roughly(age)
            case list(items):
                return ", ".join(items)
        return str(self._value)


def worded(finding: Finding) -> dict[str, str | None]:
    project = finding.facts.get("project")
    facts = {
        "enter": f"cd {shlex.quote(str(project))} && " if project else "",
        "flag": " --project" if project else "",
    } | {name: _Fact(value) for name, value in finding.facts.items()}
    found, fix = WORDING[finding.seen]
    return {
        "check": finding.check,
        "status": finding.grade,
        "found": found.format_map(facts),
        "fix": fix and fix.format_map(facts),
    }


def report_lines(findings: Sequence[Finding]) -> list[str]:
    rows = []
    for finding in findings:
        words = worded(finding)
        grade = finding.grade.upper() if finding.grade is Grade.FAILED else finding.grade
        rows.append((grade, finding.check, words["found"]))
        if words["fix"]:
            rows.append(("", "", f"→ {words['fix']}"))
    return table(rows)


def _roughly(age: timedelta) -> str:
    hours, seconds = divmod(age.seconds, 3600)
    if age.days:
        return counted(age.days, "day")
    return counted(hours, "hour") if hours else counted(seconds // 60, "minute")
