"""Machine mail and quotes in public samples: python -m benchmarks.mail_samples FOLDER

FOLDER holds clones of sisimai/set-of-emails, deltachat/deltachat-core-rust, mailgun/talon and
discourse/email_reply_trimmer. They informed the rules, so other mail will be harder. Which of
Sisimai's messages are no failure notices, and which of Delta Chat's are machines', is
model-labelled. The trimmed texts are Discourse's own.
"""

import email
import re
import sys
from collections import Counter
from pathlib import Path

from core.mail.headers import Headers
from core.mail.machines import Sender, may_be_a_notice, provenance
from core.mail.text import own_text, without_quotes

AUTO_REPLIES = r"rfc3834"
OTHER_NOTICES = (  # Complaints, delays and deliveries.
    r"arf|lhost-(amazonses-1[123]|exim-(38|41)|gmail-(06|08|09|17)|messagingserver-07"
    r"|opensmtpd-(04|06|12|13|15|16)|outlook-06|sendmail-(29|55)|x1-04|zoho-04)"
    r"|rfc3464-(07|09|28|34|55)|rhost-(gsuite|outlook)-06"
)
FORWARDED_BY_A_PERSON = r"lhost-sendmail-14"
DELTA_MACHINES = r".*(ndn|dsn_|disposition|tlsrpt|list|schleuder)"


def sender_of(file):
    """As a sync sees it: a notice that its headers do not give away is never fetched."""
    raw = file.read_bytes()
    headers = Headers(raw)
    found = provenance(headers, email.message_from_bytes(raw)).sender
    return None if found is Sender.FAILURE_NOTICE and not may_be_a_notice(headers) else found


def named(pattern, files):
    return [file for file in files if re.match(pattern, file.name)]


def notices(root):
    files = sorted((root / "set-of-emails/maildir/bsd").iterdir())
    others, automatic = named(OTHER_NOTICES, files), named(AUTO_REPLIES, files)
    failures = set(files) - {*others, *automatic, *named(FORWARDED_BY_A_PERSON, files)}
    found = sum(sender_of(file) is Sender.FAILURE_NOTICE for file in failures)
    print(f"Failure notices: {found} of {len(failures)}, {found / len(failures):.1%} (95%)")
    wrong = sum(sender_of(file) is Sender.FAILURE_NOTICE for file in others)
    print(f"Other notices taken for failures: {wrong} of {len(others)}")
    found = sum(sender_of(file) is Sender.AUTO_REPLY for file in automatic)
    print(f"Auto-replies: {found} of {len(automatic)}")


def people(root):
    delta = list((root / "deltachat-core-rust/test-data/message").glob("*.eml"))
    files = [
        *set(delta).difference(named(DELTA_MACHINES, delta)),
        *(root / "talon/tests/fixtures").rglob("*.eml"),
        *(root / "set-of-emails/maildir/not").glob("is-not-bounce*"),
        *named(FORWARDED_BY_A_PERSON, (root / "set-of-emails/maildir/bsd").iterdir()),
    ]
    wrong = [file.name for file in files if sender_of(file) is not Sender.PERSON]
    print(f"People's mail taken for a machine's: {len(wrong)} of {len(files)} (0)", *wrong)


def quotes(root):
    talon = list((root / "talon/tests/fixtures/standard_replies").glob("*.eml"))
    exact = sum(own_text(email.message_from_bytes(file.read_bytes())) == "Hello" for file in talon)
    print(f"Quotes, talon: {exact} of {len(talon)} exact")
    counts = Counter()
    for file in (root / "email_reply_trimmer/test/emails").iterdir():
        wanted = (file.parent.with_name("trimmed") / file.name).read_text()
        got = without_quotes(file.read_text()).split()
        unquoted = re.sub(r"(?m)^\s*>.*", "", wanted).split()
        counts.update(
            all=1, exact=got == wanted.split(), lost=bool(Counter(unquoted) - Counter(got))
        )
    print("Quotes, Discourse: {exact} of {all} exact; {lost} lose wanted words".format(**counts))


if __name__ == "__main__":
    for part in (notices, people, quotes):
        part(Path(sys.argv[1]))
