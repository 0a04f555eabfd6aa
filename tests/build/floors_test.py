"""A folder includes only from the floors below it, so that no two folders depend on each other."""

import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]

# From the ground up. The folders of one floor do not know each other.
FLOORS = [
    "core/base",
    "core/keys",
    "core/model",
    "core/sorts/kernels core/recorded",
    "core/sorts/plan core/recorded/keys",
    "core/sorts/algorithms core/recorded/play",
    "core/sorts/cpu core/sorts/engine core/recorded/gpu",
    "core/files/input core/bench",
    "core/files/output core/recorded/program",
    "core/files/lesson",
    "core/course/check core/course/network core/course/quiz",
    "emulator/include/sortscope",
    "emulator/include emulator/runtime",
    "emulator/compile",
    "emulator gpu gpu/recorder ui/scene",
    "ui/views/common",
    "ui/views/array ui/views/network ui/views/schedule ui/views/threads",
    "ui/views",
    "ui/export",
    "ui/session ui/chrome",
    "ui/metrics ui/sound/plugin",
    "ui/panels ui/sound",
    "ui/dialogs",
    "ui/course ui/code",
    "ui/window",
    "app/cli",
    "app/bench",
    "app/commands",
    "app",
]
FLOOR_OF = {folder: floor for floor, folders in enumerate(FLOORS) for folder in folders.split()}

# What these must not include even from below.
APART = {"ui": "gpu", "core/recorded": "core/sorts", "ui/views": "core/sorts", "ui/export": "core/sorts/engine"}

SOURCES = {
    path.relative_to(ROOT): path.read_text(encoding="utf-8")
    for top in ("app", "core", "emulator", "gpu", "ui")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".h", ".cpp", ".cu", ".cuh")
}


def includes():
    for path, text in SOURCES.items():
        for included in re.findall(r'#include "((?!sortscope/).+/.+)"', text):
            yield path, pathlib.Path(included)


class FloorsTest(unittest.TestCase):
    def test_every_folder_has_a_floor(self):
        self.assertEqual({str(path.parent) for path in SOURCES}, set(FLOOR_OF))

    def test_includes_point_downwards(self):
        upwards = [
            f"{path} includes {included}"
            for path, included in includes()
            if path.parent != included.parent and FLOOR_OF[str(included.parent)] >= FLOOR_OF[str(path.parent)]
        ]
        self.assertEqual(upwards, [])

    def test_views_and_recordings_do_not_know_the_engine(self):
        crossings = [
            f"{path} includes {included}"
            for path, included in includes()
            for user, hidden in APART.items()
            if path.is_relative_to(user) and included.is_relative_to(hidden)
        ]
        self.assertEqual(crossings, [])

    def test_fmt_is_included_as_its_later_releases_need(self):
        wrong = [
            str(path)
            for path, text in SOURCES.items()
            if ("fmt::" in text and "<fmt/format.h>" not in text) or ("fmt::join" in text and "<fmt/ranges.h>" not in text)
        ]
        self.assertEqual(wrong, [])


unittest.main()
