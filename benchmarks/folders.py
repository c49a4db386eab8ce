"""What a folder's other files cost a sync: `python -m benchmarks.folders`.

One skill of eleven files stands alone, and then beside 50,000 files that are not its text. Each
figure is the median of nine runs of `outcome sync`, which take turns, after one that is not timed.
"""

from contextlib import ExitStack
from functools import partial

from benchmarks.measuring import medians, process_cost, scratch_machine
from tests.support.command import OUTCOME
from tests.support.files import make_clone, put, write_skill

FILES = 50_000
LAYOUTS = {
    "alone": None,
    "in node_modules": "node_modules/package-{group}/{number}.js",
    "in a folder that git ignores": "res/{group}/{number}.md",
    "loose, each ignored by *.log": "{number}.log",
}


def prepare(machine, layout):
    put(make_clone(machine.project), ".gitignore", "res/\n*.log\n")
    folder = write_skill(machine.project, "quote").parent
    for number in range(10):
        put(folder, f"ref/part-{number}.md", "Advice, in plain words.\n" * 100)
    for number in range(FILES if layout else 0):
        put(folder, layout.format(group=number // 100, number=number), "")
    sync(machine)
    return machine


def sync(machine):
    return process_cost([OUTCOME, "sync"], machine).seconds


if __name__ == "__main__":
    with ExitStack() as stack:
        machines = [
            prepare(stack.enter_context(scratch_machine()), way) for way in LAYOUTS.values()
        ]
        times = medians(*(partial(sync, machine) for machine in machines), rounds=9)
    for name, time in zip(LAYOUTS, times, strict=True):
        print(f"{name}: {time:.2f} s ({time / times[0]:.2f}x)")
