"""What the user asks for, and what the scripted model writes."""

ASK = "Draft an email to Dana at Acme asking for a call about our pilot."
ASK_LEE = "Draft an email to Lee at Globex asking for a call."


def email(
    name="Dana", news="I saw that Acme is opening a second warehouse. We cut picking errors."
):
    ask = "Would you have 20 minutes on Thursday to talk about a pilot?"
    return f"Subject: Pilot call\n\nHi {name},\n\n{news} {ask}\n\nBest regards,\nSam"


def as_fields(draft):
    """For the mail server's `send_email`."""
    subject, _, body = draft.removeprefix("Subject: ").partition("\n\n")
    return {"to": "dana@acme.example", "subject": subject, "body": body}


DRAFT = email()
SHORTER = email(news="We cut picking errors.")
WARMER = email(news="Congratulations on the new warehouse! We would love to help.")
TO_LEE = email("Lee", "Globex ships 900 orders a day.")
TO_PRIYA = email("Priya", "We met at the trade fair.")
NUDGE = (
    "Subject: Re: Pilot call\n\nHi Dana,\n\nA quick nudge on my note of last week. Shall I send you"
    " our checklist?\n\nBest regards,\nSam"
)
