"""What `slashfeed` says when it is given no command. Django's own list buries ours among forty others."""

import textwrap

import django
from django.core.management import get_commands, load_command_class

_OUR_APPS = ("slashfeed", "feeds")
_FOOT = """
Start with `slashfeed serve`. Each command has --help.
Django's own commands work too, such as createsuperuser and changepassword. `slashfeed help --commands` lists all."""


def overview() -> str:
    django.setup()
    ours = sorted((name, app) for name, app in get_commands().items() if app in _OUR_APPS)
    lines = (
        textwrap.fill(
            load_command_class(app, name).help, 110, initial_indent=f"  {name:<19}", subsequent_indent=" " * 21
        )
        for name, app in ours
    )
    return "\n".join(("Usage: slashfeed COMMAND", "", *lines, _FOOT))
