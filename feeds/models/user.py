from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    class Theme(models.TextChoices):
        AUTO = "auto", _("As the device")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    class Font(models.TextChoices):
        SANS = "sans", _("Sans serif")
        SERIF = "serif", _("Serif")
        MONO = "mono", _("Monospace")

    class TextSize(models.TextChoices):
        SMALL = "small", _("Small")
        MEDIUM = "medium", _("Medium")
        LARGE = "large", _("Large")
        HUGE = "huge", _("Very large")

    theme = models.CharField(_("theme"), max_length=10, choices=Theme, default=Theme.AUTO)
    font = models.CharField(_("font"), max_length=10, choices=Font, default=Font.SANS)
    text_size = models.CharField(_("text size"), max_length=10, choices=TextSize, default=TextSize.MEDIUM)
    # Empty until the user's browser has told us.
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    oldest_first = models.BooleanField(_("list the oldest entries first"), default=False)
    unread_only = models.BooleanField(_("in feeds and folders, list only unread entries"), default=True)
    read_on_scroll = models.BooleanField(_("mark entries read as they scroll out of the list"), default=False)
    hide_read_feeds = models.BooleanField(_("hide feeds that have nothing unread"), default=False)
    fold_duplicates = models.BooleanField(_("show a story once when several feeds carry it"), default=True)
    awaits_starter_feeds = models.BooleanField(default=True, editable=False)
