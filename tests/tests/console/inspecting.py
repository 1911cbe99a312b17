"""Whether a page can be read and used: axe finds nothing serious, and nothing is cut off.

With SCREENSHOTS set to a directory, it saves a picture of each there.
"""

import os
import re
from pathlib import Path

from browsing import SCREEN
from words import READER

SERIOUS = """async () => (await axe.run()).violations
    .filter((it) => ["serious", "critical"].includes(it.impact))
    .flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html} ${node.failureSummary}`))"""
CUT_OFF = """() => [...document.querySelectorAll("nav a, .batch button, .actions button, dialog button")]
    .filter((it) => it.checkVisibility() && it.getBoundingClientRect().right > innerWidth)
    .map((it) => it.textContent)"""


def inspect(page, name, faults):
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")
    if folder := os.environ.get("SCREENSHOTS"):
        is_whole = not page.locator("dialog").count()
        page.screenshot(path=Path(folder, f"{SCREEN}-{READER}-{name}.png"), full_page=is_whole)
    page.evaluate(Path(os.environ["AXE"]).read_text())
    faults += [f"{name}: {fault}" for fault in page.evaluate(SERIOUS) + page.evaluate(CUT_OFF)]
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        faults.append(f"{name} is wider than the screen")
    # That is how a text that is missing, or lacks an argument, shows.
    faults += re.findall(r"(?m)^\?$|\{\$\w+\}", page.inner_text("body"))
