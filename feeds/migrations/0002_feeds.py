import datetime

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0001_accounts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Feed",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "rendering",
                    models.CharField(
                        choices=[("auto", "When the page needs it"), ("always", "Always"), ("never", "Never")],
                        default="auto",
                        max_length=10,
                        verbose_name="use a browser",
                    ),
                ),
                ("ignore_robots", models.BooleanField(default=False, verbose_name="ignore robots.txt")),
                ("user_agent", models.CharField(blank=True, max_length=300, verbose_name="user agent")),
                ("sealed_secrets", models.TextField(blank=True, editable=False)),
                ("actions", models.JSONField(blank=True, default=list, verbose_name="page actions")),
                ("site", models.CharField(editable=False, max_length=255)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("suspect", models.BooleanField(default=False, editable=False)),
                ("url", models.CharField(max_length=8000, verbose_name="address")),
                ("url_hash", models.BigIntegerField(db_index=True, editable=False)),
                (
                    "feed_type",
                    models.CharField(
                        choices=[
                            ("xml", "Feed (RSS, Atom or JSON Feed)"),
                            ("spa_listing", "Listing (a page read by rules)"),
                            ("imported", "Imported entries (never fetched)"),
                        ],
                        default="xml",
                        max_length=20,
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("site_url", models.TextField(blank=True, editable=False)),
                ("language", models.CharField(blank=True, editable=False, max_length=35)),
                ("js_rendered", models.BooleanField(default=False, verbose_name="built by JavaScript")),
                ("js_reason", models.TextField(blank=True, editable=False)),
                ("rendered_at", models.DateTimeField(editable=False, null=True)),
                ("endpoint", models.JSONField(editable=False, null=True)),
                ("rules_typed", models.BooleanField(default=False, editable=False)),
                ("suggested_rules", models.JSONField(editable=False, null=True)),
                ("backfilled", models.BooleanField(default=False, editable=False)),
                ("scraper_enabled", models.BooleanField(default=False, verbose_name="fetch full text")),
                ("body_selector", models.TextField(blank=True, verbose_name="body selector")),
                (
                    "remove_selectors",
                    models.TextField(blank=True, help_text="One on each line.", verbose_name="remove selectors"),
                ),
                ("paused", models.BooleanField(default=False, editable=False)),
                ("fixed_interval", models.PositiveIntegerField(editable=False, null=True)),
                ("adaptive", models.BooleanField(default=True, editable=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "Not fetched yet"),
                            ("ok", "Working"),
                            ("waiting", "Waiting"),
                            ("failing", "Failing"),
                            ("broken", "Rules no longer match"),
                            ("gone", "Gone"),
                        ],
                        default="new",
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("problem", models.TextField(blank=True, editable=False)),
                ("checked_at", models.DateTimeField(editable=False, null=True, verbose_name="last checked")),
                ("succeeded_at", models.DateTimeField(editable=False, null=True, verbose_name="last success")),
                ("break_noted_at", models.DateTimeField(editable=False, null=True)),
                ("last_posted_at", models.DateTimeField(editable=False, null=True)),
                ("post_gap", models.PositiveIntegerField(default=0, editable=False)),
                ("ttl", models.PositiveIntegerField(default=0, editable=False)),
                ("etag", models.TextField(blank=True, editable=False)),
                ("last_modified", models.TextField(blank=True, editable=False)),
                ("downloaded_at", models.DateTimeField(editable=False, null=True)),
                ("polls_since_download", models.PositiveIntegerField(default=0, editable=False)),
                ("moved_to", models.TextField(blank=True, editable=False)),
                ("former_url_hashes", models.JSONField(default=list, editable=False)),
                ("moved_at", models.DateTimeField(editable=False, null=True)),
                ("has_tombstones", models.BooleanField(default=False, editable=False)),
                ("packed_fingerprints", models.BinaryField(default=b"")),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="own_feeds",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Icon",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(editable=False, max_length=255)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("suspect", models.BooleanField(default=False, editable=False)),
                ("url_hash", models.BigIntegerField(unique=True)),
                ("url", models.TextField()),
                ("home_url", models.TextField()),
                ("media_type", models.CharField(blank=True, max_length=50)),
                ("data", models.BinaryField(default=b"")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("lane", models.CharField(max_length=30)),
                ("queue", models.CharField(choices=[("fetch", "Fetch"), ("render", "Render")], max_length=10)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("host", models.CharField(blank=True, max_length=255)),
                ("pid", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="RobotsFile",
            fields=[
                ("origin", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("text", models.TextField(blank=True)),
                ("fetched_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("name", models.CharField(max_length=255, primary_key=True, serialize=False)),
                (
                    "next_request_at",
                    models.DateTimeField(default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC)),
                ),
                (
                    "next_render_at",
                    models.DateTimeField(default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC)),
                ),
                (
                    "held_until",
                    models.DateTimeField(
                        db_index=True,
                        default=datetime.datetime(2000, 1, 1, 0, 0, tzinfo=datetime.UTC),
                        verbose_name="asked us to wait until",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WorkerGroup",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Furniture",
            fields=[
                (
                    "feed",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="furniture",
                        serialize=False,
                        to="feeds.feed",
                    ),
                ),
                ("memory", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="FeedEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fetched", "Fetched"),
                            ("unchanged", "Unchanged"),
                            ("deferred", "Put off"),
                            ("failed", "Failed"),
                            ("moved", "Moved"),
                            ("rules", "Rules changed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("message", models.TextField(blank=True)),
                ("new_entries", models.PositiveIntegerField(default=0)),
                ("former_rules", models.JSONField(null=True)),
                (
                    "feed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="feeds.feed"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="feed",
            name="icon",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="feeds",
                to="feeds.icon",
            ),
        ),
        migrations.AddField(
            model_name="icon",
            name="lease",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="feeds.lease",
            ),
        ),
        migrations.AddField(
            model_name="feed",
            name="lease",
            field=models.ForeignKey(
                db_index=False,
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="feeds.lease",
            ),
        ),
        migrations.CreateModel(
            name="ListingRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("post_selector", models.CharField(max_length=1000, verbose_name="post selector")),
                ("title_selector", models.CharField(blank=True, max_length=1000, verbose_name="title selector")),
                ("url_selector", models.CharField(blank=True, max_length=1000, verbose_name="URL selector")),
                ("date_selector", models.CharField(blank=True, max_length=1000, verbose_name="date selector")),
                ("summary_selector", models.CharField(blank=True, max_length=1000, verbose_name="summary selector")),
                ("image_selector", models.CharField(blank=True, max_length=1000, verbose_name="image selector")),
                ("author_selector", models.CharField(blank=True, max_length=1000, verbose_name="author selector")),
                (
                    "next_page_selector",
                    models.CharField(blank=True, max_length=1000, verbose_name="next page selector"),
                ),
                ("url_template", models.CharField(blank=True, max_length=1000, verbose_name="URL template")),
                (
                    "feed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="listing_rules", to="feeds.feed"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("taken_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("url", models.TextField()),
                ("content_type", models.TextField(blank=True)),
                ("packed_body", models.BinaryField()),
                (
                    "feed",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="feeds.feed",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=30)),
                ("result", models.CharField(max_length=10)),
                ("within_ms", models.PositiveIntegerField()),
                ("count", models.BigIntegerField()),
                ("seconds", models.FloatField()),
            ],
            options={
                "verbose_name_plural": "tallies",
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "result", "within_ms"), name="one_tally_for_a_bucket")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="icon",
            index=models.Index(condition=models.Q(("lease__isnull", False)), fields=["lease"], name="icon_leased"),
        ),
        migrations.AddIndex(
            model_name="feed",
            index=models.Index(condition=models.Q(("lease__isnull", False)), fields=["lease"], name="feed_leased"),
        ),
        migrations.AddIndex(
            model_name="feed",
            index=models.Index(fields=["feed_type", "due_at"], name="feed_due_by_type"),
        ),
        migrations.AddConstraint(
            model_name="feed",
            constraint=models.UniqueConstraint(
                condition=models.Q(("owner", None)),
                fields=("url_hash", "feed_type"),
                name="one_shared_feed_for_an_address",
            ),
        ),
    ]
