"""Commands that serve and explain a model."""

import click

COMMANDS: list[click.Command] = []
