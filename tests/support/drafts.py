"""Drafts as agents write them."""


def mail(name, body, subject="Fewer picking errors"):
    return f"Subject: {subject}\n\nHi {name},\n\n{body}\n\nKind regards,\nRobin"


def pitch(name, firm):
    return mail(
        name,
        f"I read that {firm} is moving into a larger depot this spring. Our scanners have halved"
        " picking errors at sites of that size. Could we talk for a quarter of an hour on Tuesday?",
    )


def quoted(text):
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


ASK = "Write a cold email to Marta at Coho about our scanners."
ASK_ALL = "Write cold emails to Marta at Coho, Omar at Tailspin and Yuki at Litware."
MARTA, OMAR, YUKI = pitch("Marta", "Coho"), pitch("Omar", "Tailspin"), pitch("Yuki", "Litware")
BRIEF = mail("Marta", "Our scanners halve picking errors. Could we talk on Tuesday?")
NUDGE = mail("Marta", "Is a short call of any use to you this month?", "Re: Fewer picking errors")
LAUNCH = (
    "Beacon 3 is out today.\n\nIt reads torn labels, works in a freezer and lasts two shifts on one"
    " charge.\n\nOrder a trial unit this week.\n\n#warehousing #launch"
)
HIRING = (
    "We are looking for a field engineer in Leeds.\n\nYou would spend your days in depots, fixing"
    " what slows people down.\n\nApply by Friday.\n\n#hiring #leeds"
)
