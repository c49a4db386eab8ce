"""The messages in the arguments of tools that send, save or post. No two servers share a shape."""

import base64
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress

from core.drafts import vocabulary
from core.drafts.find.grouping import joined
from core.drafts.find.labels import Wanted, channel_in
from core.drafts.find.records import as_text, fields_of, in_fields, spaced
from core.drafts.find.splitting import split
from core.drafts.likeness import Traits
from core.drafts.model import Message, Place
from core.drafts.words import Terms, words

_SENDS = Terms("send* post publish* tweet reply respond forward share schedule dm submit")
_SAVES = Terms("create* draft* save compose write update edit add insert queue upsert new set")
_READS = Terms("get list search read fetch find query delete remove trash mark count download")
_OUTWARD = Terms("""
    mail* email* gmail outlook smtp message* dm sms tweet* post posts thread status toot linkedin
    twitter slack campaign* newsletter* broadcast draft drafts whatsapp bluesky mastodon reddit
    msmtp mutt neomutt swaks
""")
# Their comments, messages and posts are a programmer's work.
_FOR_CODE = Terms("""
    git github gitlab bitbucket jira linear sentry issue* pull commit* sql browser playwright
    puppeteer memory thinking
""")
_IN_THREAD = Terms("in_reply_to* reply_to_id reply_to_tweet* reply_to_status* parent*")
# What they are given may be anyone's message, sent long ago, or a programmer's test.
_RECORDS = Terms("log logs record* note notes activit* engagement* task* crm hubspot salesforce")
_ANY_REQUEST = Terms("curl wget http https")
_INCOMING = Terms("incoming inbound received")
_NAMES_A_TOOL = ("tool", "tool_name", "tool_slug", "action", "operation")  # At a gateway.
_DEEPEST = 6

Call = tuple[str, Mapping[str, object]]  # A tool's name or a shell command, and its arguments.


def in_calls(calls: Iterable[Call], *, recorded: bool = False) -> list[Message]:
    """`calls` are oldest first. A draft that is then sent counts once.

    `recorded` asks for the letters given to tools that neither send nor hold drafts, as a CRM's.
    """
    found: list[Traits] = []
    for name, arguments in calls:
        tool = _tool(name, arguments)
        for message in _in_call(tool, arguments) if _only_records(tool) == recorded else ():
            _add(found, Traits(message), _continues_a_thread(message, arguments))
    return [traits.message for traits in found]


def tracked_in(calls: Iterable[Call]) -> list[Message]:
    """What the agent gave to our own `track` tool, which made an entry of it."""
    tracking = (given for name, given in calls if _is_ours(name) and words(name)[-1] == "track")
    return [message for arguments in tracking for message in in_value(arguments)]


def in_value(value: object, depth: int = _DEEPEST) -> list[Message]:
    """A list of records holds a message each, unless they are the parts of one."""
    if not depth:
        return []
    for name, items in _lists_in(value, depth):
        each = [message for item in items for message in in_value(item, depth - 1)]
        if len(each) > 1 and _is_thread(name, each):
            return [joined(each)]
        if len(each) > 1 and not _is_one_in_two_formats(each):
            return each
    fields = list(fields_of(value))
    message = in_fields(fields)
    is_one_mail = message and message.address and "," not in message.address
    letters = [] if is_one_mail else _letters_among(text for _, text in fields)
    return letters if len(letters) > 1 else [message] if message else []


def _letters_among(texts: Iterable[str]) -> list[Message]:
    """One for each person who is greeted, whatever the shape around them."""
    wanted = Wanted("")
    found = (one for text in texts if "\n" in text for one in split(as_text(text), wanted))
    return list({one.name: one._replace(line=-1) for one in found if one.is_greeted}.values())


def _in_call(tool: str, arguments: Mapping[str, object]) -> list[Message]:
    if _is_ours(tool):
        return []
    action = tool.rpartition("__")[2]
    acts = _SENDS.found_in(action) or _SAVES.found_in(action)
    if _FOR_CODE.found_in(tool) or _READS.opens(action) or (_READS.found_in(action) and not acts):
        return []
    found = _in_raw_mail(arguments) or in_value({k: _unpacked(v) for k, v in arguments.items()})
    if _only_records(tool):
        marks = (text for name, text in fields_of(arguments) if len(text) < 20)
        letters = [] if any(map(_INCOMING.found_in, marks)) else found
        return [one._replace(place=Place.TOOL) for one in letters if one.is_letter]
    if vocabulary.POSTS.found_in(action) and not vocabulary.LETTERS.found_in(action):
        found = [one if one.is_letter else one._replace(name="") for one in found]  # An account.
    is_kept = "draft" in words(action) and "send" not in words(action)
    is_sent = not is_kept and (_SENDS.found_in(action) or _OUTWARD.found_in(action))
    place = Place.SENT if is_sent else Place.TOOL
    return [message._replace(place=place, channel=channel_in(tool)) for message in found]


def _tool(name: str, arguments: Mapping[str, object]) -> str:
    real = (given for key in _NAMES_A_TOOL if isinstance(given := arguments.get(key), str))
    return spaced(" ".join([name, *(given[:100] for given in real)]))


def _only_records(tool: str) -> bool:
    if _ANY_REQUEST.opens(tool):
        return True
    is_for_mail = _OUTWARD.found_in(tool) and not _RECORDS.found_in(tool)
    return not (is_for_mail or _SENDS.found_in(tool.rpartition("__")[2]))


def _is_ours(tool: str) -> bool:
    return "outcome" in words(tool)


def _add(found: list[Traits], new: Traits, continues_a_thread: bool) -> None:
    if continues_a_thread and found and not found[-1].message.is_letter:
        found[-1] = Traits(joined([found[-1].message, new.message]))
        return
    earlier = next((old for old in reversed(found) if _replaces(new, old)), None)
    if earlier:
        found[found.index(earlier)] = new
    else:
        found.append(new)


def _replaces(new: Traits, old: Traits) -> bool:
    same_person = new.person.is_same(old.person)
    if same_person is False or new.is_on_another_channel(old) or new.swapped_names(old):
        return False
    is_edited = bool(same_person) and old.message.place is Place.TOOL and new.is_like(old)
    return new.has_the_words_of(old) or (is_edited and new.follows_up == old.follows_up)


def _continues_a_thread(message: Message, arguments: Mapping[str, object]) -> bool:
    answers = any(_IN_THREAD.found_in(name) and text for name, text in fields_of(arguments))
    number, slash, _ = message.body[:4].partition("/")
    is_numbered = bool(slash) and number.isdigit() and number != "1"
    is_addressed = message.is_letter or message.recipient or message.body.startswith("@")
    return (is_numbered or answers) and not is_addressed


def _lists_in(value: object, depth: int, name: str = "") -> Iterable[tuple[str, list[object]]]:
    if isinstance(value, list):
        yield name, value
    elif isinstance(value, Mapping) and depth:
        for key, item in value.items():
            yield from _lists_in(item, depth - 1, str(key))


def _is_thread(name: str, pieces: list[Message]) -> bool:
    in_parts = {"thread", "tweets", "blocks", "parts", "children"} & set(words(spaced(name)))
    return bool(in_parts) and not any(piece.recipient for piece in pieces)


def _is_one_in_two_formats(pieces: list[Message]) -> bool:
    return len({(piece.recipient, *words(piece.body)) for piece in pieces}) == 1


def _unpacked(value: object) -> object:
    """Some gateways take the real tool's arguments as one JSON string."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _in_raw_mail(arguments: Mapping[str, object]) -> list[Message]:
    """Gmail's own API takes the whole message, encoded."""
    raw = next((text for name, text in fields_of(arguments) if name.endswith(".raw")), None)
    if raw is None:
        return []
    from core.drafts.find.records import in_mime  # The email package is slow to load.

    try:
        content = raw.encode() if ":" in raw else base64.urlsafe_b64decode(f"{raw}==")
    except ValueError:
        return []
    return [message] if (message := in_mime(content)) else []
