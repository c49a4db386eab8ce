"""Running the service: as the whole process, or on a thread beside other work."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from bot.service import Service


class Running(NamedTuple):
    tick: Callable[[], None]  # Returns once whatever is owed has been sent.
    ended: Future[None]


def run_until_signalled(service: Service) -> None:
    with asyncio.Runner() as runner, suppress(asyncio.CancelledError):
        loop = runner.get_loop()
        task = loop.create_task(service.run())
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, task.cancel)
        loop.run_until_complete(task)


@contextmanager
def in_background(service: Service) -> Iterator[Running]:
    loop = asyncio.new_event_loop()
    task = loop.create_task(service.run())

    def work() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner, suppress(asyncio.CancelledError):
            runner.get_loop().run_until_complete(task)

    def tick() -> None:
        asyncio.run_coroutine_threadsafe(service.tick(), loop).result()

    with ThreadPoolExecutor(1) as thread:
        try:
            yield Running(tick, thread.submit(work))
        finally:
            with suppress(RuntimeError):  # It has ended by itself.
                loop.call_soon_threadsafe(task.cancel)
