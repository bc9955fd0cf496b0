"""Commands that operate a workspace."""

import click

COMMANDS: list[click.Command] = []
