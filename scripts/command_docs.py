"""Writes the command reference in docs/commands.md from `--help`. With --check, only says if it is stale."""

import sys
from pathlib import Path

import click

from beamcli.cli.main import cli

PAGE = Path(__file__).resolve().parent.parent / "docs" / "commands.md"
MARK = "<!-- scripts/command_docs.py writes everything below this line. -->\n"


def sections(command: click.Command, name: str, parent: click.Context | None = None) -> str:
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    text = f"\n## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    children = command.commands if isinstance(command, click.Group) else {}
    return text + "".join(sections(child, name, context) for name, child in children.items())


def main() -> None:
    page = PAGE.read_text("utf-8")
    current = page.partition(MARK)[0] + MARK + sections(cli, "beamcli")
    if sys.argv[1:] != ["--check"]:
        PAGE.write_text(current, "utf-8", newline="\n")
    elif page != current:
        sys.exit("docs/commands.md is stale; run python scripts/command_docs.py")


if __name__ == "__main__":
    main()
