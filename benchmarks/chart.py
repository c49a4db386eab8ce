"""The time from /stats to its picture, beside another install's.

Run it with `python -m benchmarks.chart OTHER_OUTCOME`, the path of that install's command. Each bot
gets a ledger of its own with the same 120 answered entries, and they take turns.
"""

import subprocess
import sys
from contextlib import ExitStack
from functools import partial

from benchmarks.measuring import medians, scratch_machine, seconds
from cli.demo.fake_telegram import OWNER, FakeTelegram
from tests.support.command import OUTCOME

SURFACES, ANSWERS = ("outreach", "post", "proposal"), ("positive", "neutral", "neutral", "negative")


def start_bot(running, command):
    telegram = running.enter_context(FakeTelegram())
    settings = {"telegram_token": telegram.token, "telegram_api_url": telegram.url}
    machine = running.enter_context(scratch_machine(allowed_users=OWNER, **settings))
    rows = (
        f"2026-{1 + n % 6:02}-{1 + n % 28:02},{SURFACES[n % 3]},Draft {n},{ANSWERS[n % 4]}\n"
        for n in range(120)
    )
    (machine.project / "old.csv").write_text("timestamp,surface,summary,outcome\n" + "".join(rows))
    quietly = {"cwd": machine.project, "env": machine.environment, "stdout": subprocess.DEVNULL}
    subprocess.run([command, "import", "old.csv"], check=True, **quietly)
    bot = running.enter_context(
        subprocess.Popen([command, "serve"], stderr=subprocess.DEVNULL, **quietly)
    )
    running.callback(bot.terminate)
    telegram.wait(lambda: telegram.sent, 60)
    return telegram


def draw(telegram):
    def pictures():
        return sum(message.kind == "photo" for message in telegram.sent)

    before = pictures()
    telegram.say("/stats")
    telegram.wait(lambda: pictures() > before, 120)


def main(other):
    with ExitStack() as running:
        chats = [start_bot(running, command) for command in (OUTCOME, other)]
        ours, theirs = medians(*(partial(seconds, partial(draw, one)) for one in chats), rounds=5)
    print(f"A chart takes {ours:.2f} s, and the other's {theirs:.2f} s: {theirs / ours:.1f} times.")


if __name__ == "__main__":
    main(sys.argv[1])
