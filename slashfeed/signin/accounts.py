"""Accounts for people whom a provider or a proxy vouches for."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from feeds.models import User
from scrapers.errors import ScrapeError


class NotLetIn(ScrapeError):
    """They are who they say, but that is not enough."""


def sign_up(name: str, otherwise: str) -> User:
    """A reader with no password. Raises NotLetIn, with `otherwise` where sign-up is off."""
    # Any account would end the link that makes the first, and leave the instance with no administrator.
    if not (settings.SIGN_UP and User.objects.exists()):
        raise NotLetIn(otherwise)
    name = User.normalize_username(name)
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise NotLetIn(_("“%s” cannot be a user name here. Ask for an account to be made for you.") % name) from None
    taken = NotLetIn(_("There is already an account named “%s”. If it is yours, sign in with its password.") % name)
    if User.objects.filter(username__iexact=name).exists():
        raise taken
    try:
        with transaction.atomic():
            return User.objects.create_user(name)
    except IntegrityError:
        raise taken from None


def require_active(user: User) -> User:
    if not user.is_active:
        raise NotLetIn(_("Your account is turned off. Whoever runs this SlashFeed can turn it on again."))
    return user
