"""Write docs/images/*.svg from the app, running on the synthetic sample: python docs/screenshots.py"""

import asyncio
import os
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

DOCS = Path(__file__).parent
sys.path.append(str(DOCS.parent / "tests" / "support"))

import driving as support  # noqa: E402
from driving import Driver, driving  # noqa: E402

support.PATIENCE = 900
"""Several models train on the way."""

RANKERS = ("next", "WD", "SchemaTree", "neural")
TERMS = ("instance of=human", "sex or gender", "date of birth=1990", "occupation=association football player")
SIZE = 120, 34
SEED = 1


def save(app: Driver, name: str) -> None:
    """Without the web font, so that a picture loads nothing."""
    assert type(app.app.screen).__name__.lower() == name, app.text
    picture = re.sub(r"@font-face \{.*?\}", "", app.app.export_screenshot(simplify=True), flags=re.DOTALL)
    picture = picture.replace("Fira Code,", "Menlo, DejaVu Sans Mono, Consolas,")
    (DOCS / "images" / f"{name}.svg").write_text(re.sub(r"\s+\n", "\n", picture), "utf-8")


async def trained(app: Driver) -> None:
    await app.until(lambda: all(column.rows for column in app("Columns").columns))
    await app.settle()


async def main() -> None:
    async with driving(None, RANKERS, SIZE, seed=SEED) as app:
        await trained(app)
        for term in TERMS:
            await app.enter(term)
        await app.press("down")
        save(app, "explore")

        await app.press("7", "c")
        await app.enter("human")
        await app.until("neediest")
        await app.settle()
        save(app, "review")

        await app.press("2")
        await trained(app)
        await app.press(*["space"] * 4)
        save(app, "replay")

        await app.press("3", "g")
        await app.until("Measures on")
        await app.press("T")
        save(app, "evaluate")

        await app.press("f2", "4")
        save(app, "judge")


if __name__ == "__main__":
    (DOCS / "images").mkdir(exist_ok=True)
    with TemporaryDirectory() as home:
        os.environ["PROPSUGGEST_HOME"] = home
        asyncio.run(main())
