"""What a button carries. All of a tap's meaning is in its data, so the bot needs no memory.

Buttons stay in a chat for years: a tag, and the order and meaning of its fields, never change.
A button may gain fields at its end, with defaults for the data that was sent without them.
"""

from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.surfaces import MAX_WINDOW_DAYS

# These bounds keep every button within Telegram's 64 bytes.
Id = Annotated[int, Field(ge=1, lt=10**15)]
Count = Annotated[int, Field(ge=0, lt=10**9)]
Days = Annotated[int, Field(ge=0, le=MAX_WINDOW_DAYS)]


class Button(BaseModel):
    model_config = ConfigDict(frozen=True)
    tag: ClassVar[str]
    former_tags: ClassVar[tuple[str, ...]] = ()

    def encode(self) -> str:
        values = ("" if value is None else str(value) for value in vars(self).values())
        return ":".join([self.tag, *values])


def decode(data: str) -> Button | None:
    """None for data that no button of ours carries."""
    tag, *values = data.split(":")
    kind = next((k for k in Button.__subclasses__() if tag == k.tag or tag in k.former_tags), None)
    if kind is None or len(values) > len(kind.model_fields):
        return None
    try:
        return kind(**{k: v or None for k, v in zip(kind.model_fields, values, strict=False)})
    except ValidationError:
        return None
