from django.db import models

from feeds.models.work import Work


class Icon(Work):
    """Shared by the feeds that name the same picture or the same site. `data` is empty until one is found."""

    url_hash = models.BigIntegerField(unique=True)
    # The picture that a feed names, or else the same as `home_url`.
    url = models.TextField()
    home_url = models.TextField()
    media_type = models.CharField(max_length=50, blank=True)
    data = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return self.site
