"""Changing one's password. Whoever finds a browser signed in must not be able to guess the old one here."""

from typing import Any

from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import ValidationError
from django.utils.translation import ngettext

from feeds.throttle import Limit, LimitReached, count_failure, forgive

# Room to mistype. They are counted apart from sign-ins, so that a stranger cannot use them up.
MAX_FAILURES = 5


class PasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["old_password"].widget.attrs["autofocus"]

    def clean_old_password(self) -> str:
        try:
            counted = count_failure(Limit(("old password", str(self.user.pk)), MAX_FAILURES))
        except LimitReached as reached:
            message = ngettext(
                "Too many wrong passwords were tried. Try again in %d minute.",
                "Too many wrong passwords were tried. Try again in %d minutes.",
                reached.minutes,
            )
            raise ValidationError(message % reached.minutes) from None
        password = super().clean_old_password()
        forgive(counted)
        return password
