"""The real bot on a thread, and its user's phone. Between them is HTTP and the fake Telegram."""

from contextlib import ExitStack, contextmanager
from dataclasses import replace

from pydantic import SecretStr

from bot.running import in_background
from bot.service import Service
from cli.demo.fake_telegram import OWNER
from core.entries import queries
from hook.delivery import sync


class Phone:
    """Each act returns once the bot has finished with it."""

    def __init__(self, telegram, app):
        self.telegram, self.app = telegram, app
        self._running = ExitStack()
        self.bot = None

    @contextmanager
    def another_bot(self, app=None, **settings):
        app = app or self.app
        connected = {
            "telegram_token": SecretStr(self.telegram.token),
            "telegram_api_url": self.telegram.url,
            "allowed_users": (OWNER,),
            "tap_guard_seconds": 0,
        }
        app = replace(app, settings=app.settings.model_copy(update=connected | settings))
        with in_background(Service(app, sync)) as bot:
            bot.tick()
            yield bot

    def start_bot(self, app=None, **settings):
        """Stops the one that is running first. Any digest that is owed has been sent on return."""
        self.stop_bot()
        self.bot = self._running.enter_context(self.another_bot(app, **settings))
        return self

    def stop_bot(self):
        self._running.close()

    @property
    def last(self):
        """It passes over files and charts, which come in their own time. `file` waits for one."""
        return [message for message in self.telegram.sent if not message.file][-1]

    def ask(self, text, **who):
        return self.telegram.ask(text, **who)

    def tell(self, text, **who):
        """The bot's replies, which may be none. `who` is as for `FakeTelegram.say`."""
        seen = len(self.telegram.sent)
        self.telegram.say(text, **who)
        self.telegram.settle()
        return self.telegram.sent[seen:]

    def tap(self, message, button, **who):
        """Taps the message as it was when it was read, and returns the toast."""
        query = self.telegram.tap(message, button, **who)
        self.telegram.settle(timeout=30)
        self.telegram.wait(lambda: any(query in c.params.values() for c in self.telegram.calls))
        return self.telegram.answers.get(query)

    def press(self, message, *buttons, **who):
        """Reads and taps each in turn, and returns the message as it then is."""
        for button in buttons:
            self.tap(self.telegram.current(message), button, **who)
        return self.telegram.current(message)

    def file(self):
        return self.telegram.wait(lambda: [m for m in self.telegram.sent if m.file], 120)[-1]


def keys(message):
    return [button.text for row in message.buttons for button in row]


def notes(app):
    return [entry.notes for entry in queries.every(app)]
