"""Going through the whole chat, as a person would who tried everything."""

import re
from collections import deque

from bot.routes import COMMANDS
from core.surfaces import Surface

ARGUMENTS = ["pricing", "quote", "1", "999", "outreach 21", "2 weeks", "off"]
TEXTS = [
    ("/nonsense", {}),
    ("Yes. Lee", {}),
    ("Lunch?", {}),
    ("/pause", {"forwarded_from": "Dana"}),
    ("", {"kind": "sticker"}),
]
CODE = re.compile(r"<(code|pre)>.*?</\1>", re.DOTALL)  # A command in it cannot be tapped.
# Buttons that differ only in a seal, a number or a surface are of one kind.
VALUE = re.compile(rf"\b(?:[\da-f]{{12}}|{'|'.join(Surface)})\b|\d+")


def has_next_step(message):
    commands = re.findall(r"(?<![\w<])/(\w+)", CODE.sub("", message.html))
    return bool(message.buttons or message.force_reply or COMMANDS.keys() & commands)


class Crawl:
    """Taps each kind of button on each kind of screen, and answers each prompt."""

    def __init__(self, phone):
        self.phone, self.screens = phone, {}
        self.tried, self._untried = set(), deque()

    def everything(self):
        for name in COMMANDS:
            if self.say(f"/{name}") != self.say(f"/{name} nonsense <b>"):  # It reads them.
                for argument in ARGUMENTS:
                    self.say(f"/{name} {argument}")
        for text, how in TEXTS:
            self.say(text, **how)
        while self._untried:
            self.tap(*self._untried.pop())
        return [message.text for message in self.screens.values() if not has_next_step(message)]

    def say(self, text, **how):
        answers = [message.text for message in self.phone.tell(text, **how) if not message.file]
        assert answers or text.startswith("/export"), text
        self._look()
        return answers

    def tap(self, message, button):
        assert "went wrong" not in (self.phone.tap(message, button) or ""), button
        self._look()

    def _look(self):
        for message in self.phone.telegram.sent:
            seen = (message.html, message.buttons)
            if message.file or seen in self.screens:  # A file is what was asked for.
                continue
            assert "went wrong" not in message.text
            self.screens[seen] = message
            for button in (button for row in message.buttons for button in row if button.data):
                if (kind := VALUE.sub("0", button.data)) not in self.tried:
                    self.tried.add(kind)
                    self._untried.append((message, button))
            if message.force_reply:
                self.say("quote", reply_to=message)
