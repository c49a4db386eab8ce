"""Making outside text safe to store and short enough to show."""

ELLIPSIS = "…"


def clean(text: str) -> str:
    """Drop NUL, which Postgres refuses, and mend half emoji, which nothing can encode."""
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, with a visible mark where it was cut."""
    return text if len(text) <= limit else text[: limit - 1].rstrip() + ELLIPSIS


def one_line(text: str, limit: int) -> str:
    return clip(" ".join(text.split()), limit)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
