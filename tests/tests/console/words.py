"""The console's texts in the language of the run, read from its own files."""

import os
import re
from pathlib import Path

READER = os.environ.get("READER", "en")
LOCALES = Path(__file__).parents[3] / "crates/console/src/locales"


def texts(language):
    """By ID, and by `ID.case` where a text has cases."""
    found, selecting = {}, None
    for line in "".join(file.read_text() for file in (LOCALES / language).iterdir()).splitlines():
        if text := re.fullmatch(r"([\w-]+) = (.*)", line):
            selecting, found[text[1]] = text[1], text[2]
        elif case := re.fullmatch(r"\s+\*?\[(\w+)\] (.*)", line):
            found[f"{selecting}.{case[1]}"] = case[2]
    return found


ENGLISH, READERS = texts("en"), texts(READER)


def text(name, /, **arguments):
    return re.sub(r"\{ \$(\w+) \}", lambda it: str(arguments[it[1]]), READERS[name])


def exactly(english):
    """Matches whatever the reader sees where the English console says this."""
    translations = [re.escape(READERS[name]) for name, said in ENGLISH.items() if said == english]
    return re.compile(rf"^\s*({'|'.join(translations or [re.escape(english)])})\s*$")
