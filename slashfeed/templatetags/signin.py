"""What the sign-in page and the preferences need to know of OpenID Connect."""

from django import template
from django.conf import settings

from feeds.models import User
from slashfeed.signin.oidc import identities

register = template.Library()


@register.simple_tag
def provider_name() -> str:
    """Empty where there is no provider."""
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""


@register.filter
def is_linked(user: User) -> bool:
    return identities().filter(user=user).exists()
