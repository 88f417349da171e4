from django.db import models


class Tally(models.Model):
    """How often work of one kind has ended one way, in about one time. It only grows, whichever machine adds to it."""

    kind = models.CharField(max_length=30)
    result = models.CharField(max_length=10)
    # The upper bound of the durations that are counted here.
    within_ms = models.PositiveIntegerField()
    count = models.BigIntegerField()
    seconds = models.FloatField()

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["kind", "result", "within_ms"], name="one_tally_for_a_bucket")]

    def __str__(self) -> str:
        return f"{self.kind} {self.result}"
