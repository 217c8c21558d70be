"""Makes the pictures in docs/images from real runs on the samples. Needs the dev extra and chromium."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, sync_playwright
from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs" / "images"
COLUMNS = 104


def theme(colours: str) -> TerminalTheme:
    """From the background, the text, and the eight basic colours."""
    background, text, *basic = (tuple(bytes.fromhex(colour)) for colour in colours.split())
    return TerminalTheme(background, text, basic)


DARK = theme("14171f e4e8ef 14171f ff8f87 55d6a0 e5c07b 82b1ff d9a0f5 5fd0e6 e4e8ef")
TERMINAL = """<meta charset="utf-8"><body style="margin: 0; background: {background}">
<pre style="display: inline-block; margin: 0; padding: 16px 20px; color: {foreground};
font: 14px/17px 'DejaVu Sans Mono', Menlo, Consolas, monospace">{code}</pre>"""


def run(arguments: str, *more: str) -> list[Text]:
    """The lines that a terminal shows for `beamcli ARGUMENTS`."""
    terminal = {"COLUMNS": str(COLUMNS), "FORCE_COLOR": "1", "TERM": "xterm", "PYTHONIOENCODING": "utf-8"}
    output = subprocess.run(
        [sys.executable, "-m", "beamcli", *arguments.split(), *more],
        cwd=ROOT,
        env=os.environ | terminal | {"NO_COLOR": ""},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=True,
    ).stdout
    return [Text(f"$ beamcli {arguments}", "bold"), *Text.from_ansi(output).split()]


def abridged(lines: list[Text], skipped: int, shown: int) -> list[Text]:
    """The heading, some steps, and the close. A blank line ends the heading and each step."""
    blanks = [index for index, line in enumerate(lines) if not line.plain]
    close = next(index for index, line in enumerate(lines) if line.plain.startswith("Where the"))
    steps, gap = lines[blanks[skipped] + 1 : blanks[skipped + shown]], Text("  ⋮", "dim")
    return [*lines[: blanks[0] + 2], gap, *steps, gap, *lines[close:]]


def shoot_terminal(
    browser: Browser, lines: list[Text], colours: TerminalTheme, width: int = COLUMNS
) -> bytes:
    console = Console(record=True, width=width, file=io.StringIO())
    console.print(*lines, sep="\n")
    page = browser.new_page(device_scale_factor=1.5)
    page.set_content(console.export_html(theme=colours, code_format=TERMINAL, inline_styles=True))
    return page.locator("pre").screenshot()


def shoot_page(browser: Browser, arguments: str) -> bytes:
    """The HTML view, open at one of the winner's closest calls."""
    page = browser.new_page(viewport={"width": 1200, "height": 800}, device_scale_factor=1.5)
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.html"
        run(arguments, "--trace-file", str(trace))
        page.goto(trace.as_uri())
    page.locator("#calls button").nth(2).click()
    box = page.locator("section:has(#pool)").evaluate("card => card.offsetTop + card.offsetHeight")
    return page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 1200, "height": box + 11})


def save(name: str, png: bytes) -> None:
    """With a palette, which takes a third of the space."""
    picture = Image.open(io.BytesIO(png)).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    picture.save(IMAGES / name, optimize=True)


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    # Chromium cannot start its sandbox as root.
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    IMAGES.mkdir(exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not as_root)
        # The page comes first, so that a first run's notes are not in the terminal's picture.
        save("trace-html.png", shoot_page(browser, "summarize samples/news-story.txt"))
        compact = run("summarize --beam 4 --input samples/news-story.txt", "--trace")
        save("trace.png", shoot_terminal(browser, abridged(compact, 6, 3), DARK))


if __name__ == "__main__":
    main()
