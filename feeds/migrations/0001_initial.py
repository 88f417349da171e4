import datetime

import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import feeds.models.meaning
import feeds.models.published


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "theme",
                    models.CharField(
                        choices=[("auto", "As the device"), ("light", "Light"), ("dark", "Dark")],
                        default="auto",
                        max_length=10,
                        verbose_name="theme",
                    ),
                ),
                (
                    "font",
                    models.CharField(
                        choices=[("sans", "Sans serif"), ("serif", "Serif"), ("mono", "Monospace")],
                        default="sans",
                        max_length=10,
                        verbose_name="font",
                    ),
                ),
                (
                    "text_size",
                    models.CharField(
                        choices=[("small", "Small"), ("medium", "Medium"), ("large", "Large"), ("huge", "Very large")],
                        default="medium",
                        max_length=10,
                        verbose_name="text size",
                    ),
                ),
                ("time_zone", models.CharField(blank=True, max_length=64, verbose_name="time zone")),
                ("oldest_first", models.BooleanField(default=False, verbose_name="list the oldest entries first")),
                (
                    "unread_only",
                    models.BooleanField(default=True, verbose_name="in feeds and folders, list only unread entries"),
                ),
                (
                    "read_on_scroll",
                    models.BooleanField(default=False, verbose_name="mark entries read as they scroll out of the list"),
                ),
                (
                    "hide_read_feeds",
                    models.BooleanField(default=False, verbose_name="hide feeds that have nothing unread"),
                ),
                (
                    "fold_duplicates",
                    models.BooleanField(default=True, verbose_name="show a story once when several feeds carry it"),
                ),
                ("awaits_starter_feeds", models.BooleanField(default=True, editable=False)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.BigIntegerField(default=0)),
                ("guid_hash", models.BigIntegerField(default=0)),
                ("url_hash", models.BigIntegerField(default=0)),
                ("title_hash", models.BigIntegerField(default=0)),
                ("text_hash", models.BigIntegerField(default=0)),
                ("date_hash", models.BigIntegerField(default=0)),
                ("url", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("author", models.TextField(blank=True)),
                ("summary", models.TextField(blank=True)),
                ("image_url", models.TextField(blank=True)),
                ("published", models.DateTimeField(null=True)),
                ("arrived", models.DateTimeField()),
                ("date", models.DateTimeField()),
                ("in_backlog", models.BooleanField(default=False)),
                ("held_until", models.DateTimeField(null=True)),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="Capture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("offset", models.BigIntegerField()),
                ("length", models.BigIntegerField()),
                ("key", models.CharField(db_index=True, max_length=60)),
                ("used_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="FailedAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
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
            name="StoryKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("holders", models.BinaryField()),
                ("day", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="WarcFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                ("size", models.BigIntegerField()),
                ("owner_key", models.BigIntegerField()),
                ("emptied_at", models.DateTimeField(null=True)),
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
            name="OpmlImport",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("feeds", models.JSONField(default=list)),
                ("problems", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("fever_digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("used_at", models.DateTimeField(editable=False, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EntryBody",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="body",
                        serialize=False,
                        to="feeds.entry",
                    ),
                ),
                ("feed_html", models.TextField(blank=True)),
                ("full_html", models.TextField(blank=True)),
                ("full_text_note", models.TextField(blank=True)),
                ("refetches", models.PositiveSmallIntegerField(default=0)),
                ("enclosures", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="ArchivedPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("taken_at", models.DateTimeField()),
                ("key", models.CharField(db_index=True, max_length=32)),
                ("for_stars", models.BooleanField()),
                ("html", models.TextField(blank=True)),
                ("pictures", models.JSONField(default=dict)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="archived", to="feeds.entry"
                    ),
                ),
                ("captures", models.ManyToManyField(related_name="pages", to="feeds.capture")),
            ],
        ),
        migrations.CreateModel(
            name="Destination",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[("webhook", "Webhook"), ("apprise", "Apprise")], editable=False, max_length=10
                    ),
                ),
                ("sealed_secrets", models.TextField(editable=False)),
                ("hint", models.CharField(editable=False, max_length=255)),
                ("wants_breaks", models.BooleanField(default=True, verbose_name="Tell me here when a feed breaks")),
                ("breaks_sent_at", models.DateTimeField(editable=False, null=True)),
                ("tried_at", models.DateTimeField(editable=False, null=True)),
                ("problem", models.TextField(blank=True, editable=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="destinations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.BigIntegerField()),
                ("vector", models.BinaryField()),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="embedding", to="feeds.entry"
                    ),
                ),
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
        migrations.AddField(
            model_name="entry",
            name="feed",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="feeds.feed"
            ),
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
        migrations.CreateModel(
            name="Folder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("collapsed", models.BooleanField(default=False, editable=False)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="feeds.folder",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="folders", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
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
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Filter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("name", models.CharField(blank=True, max_length=200, verbose_name="name")),
                ("query", models.CharField(max_length=1000, verbose_name="search")),
                ("paused", models.BooleanField(default=False, verbose_name="paused")),
                ("mark_read", models.BooleanField(default=False, verbose_name="Mark as read")),
                ("star", models.BooleanField(default=False, verbose_name="Star")),
                ("hide", models.BooleanField(default=False, verbose_name="Hide")),
                (
                    "destination",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="filters",
                        to="feeds.destination",
                        verbose_name="notify",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="filters", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "label",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="filters",
                        to="feeds.label",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="icon",
            name="lease",
            field=models.ForeignKey(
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
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="feeds.lease",
            ),
        ),
        migrations.CreateModel(
            name="LinkedIdentity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.CharField(max_length=500)),
                ("subject", models.CharField(max_length=255)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "linked identities",
            },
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
            name="Notification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(editable=False, max_length=255)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("suspect", models.BooleanField(default=False, editable=False)),
                (
                    "event",
                    models.CharField(
                        choices=[("new_entries", "New Entries"), ("broken_feeds", "Broken Feeds"), ("test", "Test")],
                        max_length=20,
                    ),
                ),
                ("keys", models.JSONField(default=list)),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="feeds.destination",
                    ),
                ),
                (
                    "lease",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="feeds.lease",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Preview",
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
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("urls", models.JSONField()),
                ("page_only", models.BooleanField(default=False)),
                ("needs_browser", models.BooleanField(default=False)),
                ("stage", models.CharField(blank=True, max_length=20)),
                ("problem", models.TextField(blank=True)),
                (
                    "lease",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="feeds.lease",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="previews",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SavedSearch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("query", models.CharField(max_length=1000, verbose_name="search")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="saved_searches",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "saved searches",
            },
        ),
        migrations.CreateModel(
            name="SearchDocument",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="document", to="feeds.entry"
                    ),
                ),
            ],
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
            name="PreviewChoice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("way", models.CharField(max_length=20)),
                ("url", models.TextField()),
                ("rules", models.JSONField(null=True)),
                ("rules_typed", models.BooleanField(default=False)),
                ("js_reason", models.TextField(blank=True)),
                ("endpoint", models.JSONField(null=True)),
                ("title", models.TextField(blank=True)),
                ("first_title", models.TextField(blank=True)),
                ("count", models.PositiveIntegerField(default=0)),
                (
                    "preview",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="choices", to="feeds.preview"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="choices", to="feeds.snapshot"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("title", models.CharField(blank=True, max_length=300, verbose_name="name")),
                ("site_url", models.TextField(blank=True, editable=False)),
                ("paused", models.BooleanField(default=False, verbose_name="paused")),
                (
                    "interval",
                    models.PositiveIntegerField(
                        blank=True,
                        choices=[
                            (300, "Every 5 minutes"),
                            (900, "Every 15 minutes"),
                            (1800, "Every 30 minutes"),
                            (3600, "Every hour"),
                            (10800, "Every 3 hours"),
                            (21600, "Every 6 hours"),
                            (43200, "Every 12 hours"),
                            (86400, "Every day"),
                            (604800, "Every week"),
                        ],
                        null=True,
                        verbose_name="check",
                    ),
                ),
                ("full_text", models.BooleanField(default=False, verbose_name="fetch full text")),
                (
                    "feed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="subscriptions", to="feeds.feed"
                    ),
                ),
                ("folders", models.ManyToManyField(blank=True, related_name="subscriptions", to="feeds.folder")),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="subscriptions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PublishedFeed",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "secret",
                    models.CharField(
                        default=feeds.models.published.new_secret, editable=False, max_length=32, unique=True
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("version", models.CharField(blank=True, editable=False, max_length=32)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "folder",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="feeds.folder"
                    ),
                ),
                (
                    "label",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="feeds.label"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="published_feeds",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "search",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="feeds.savedsearch"
                    ),
                ),
                (
                    "subscription",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="feeds.subscription",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EntryState",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateTimeField()),
                ("read", models.BooleanField(default=False)),
                ("read_at", models.DateTimeField(null=True)),
                ("starred", models.BooleanField(default=False)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("hidden", models.BooleanField(default=False)),
                ("story", models.BigIntegerField(null=True)),
                ("played_seconds", models.PositiveIntegerField(default=0)),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="states",
                        to="feeds.entry",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="states",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("labels", models.ManyToManyField(blank=True, related_name="states", to="feeds.label")),
                (
                    "subscription",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="states",
                        to="feeds.subscription",
                    ),
                ),
            ],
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
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.BigIntegerField(default=0)),
                ("guid_hash", models.BigIntegerField(default=0)),
                ("url_hash", models.BigIntegerField(default=0)),
                ("title_hash", models.BigIntegerField(default=0)),
                ("text_hash", models.BigIntegerField(default=0)),
                ("date_hash", models.BigIntegerField(default=0)),
                (
                    "feed",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tombstones", to="feeds.feed"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Twin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="twins",
                        to="feeds.entry",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="feeds.entry"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="capture",
            name="file",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="captures", to="feeds.warcfile"
            ),
        ),
        migrations.CreateModel(
            name="ArchiveRequest",
            fields=[
                ("site", models.CharField(editable=False, max_length=255)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("suspect", models.BooleanField(default=False, editable=False)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="archive_request",
                        serialize=False,
                        to="feeds.entry",
                    ),
                ),
                ("needs_browser", models.BooleanField(default=False)),
                ("problem", models.TextField(blank=True)),
                (
                    "lease",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="feeds.lease",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="EmbeddingRequest",
            fields=[
                ("site", models.CharField(editable=False, max_length=255)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("suspect", models.BooleanField(default=False, editable=False)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="embedding_request",
                        serialize=False,
                        to="feeds.entry",
                    ),
                ),
                (
                    "lease",
                    models.ForeignKey(
                        db_constraint=False,
                        editable=False,
                        null=True,
                        on_delete=feeds.models.meaning.set_null_while_in_use,
                        related_name="+",
                        to="feeds.lease",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FullTextRequest",
            fields=[
                ("site", models.CharField(editable=False, max_length=255)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now, editable=False, null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("suspect", models.BooleanField(default=False, editable=False)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="full_text_request",
                        serialize=False,
                        to="feeds.entry",
                    ),
                ),
                ("needs_browser", models.BooleanField(default=False)),
                (
                    "lease",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="feeds.lease",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ImportedEntry",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="imported",
                        serialize=False,
                        to="feeds.entry",
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("guid", models.TextField(blank=True)),
                ("feed_url", models.TextField(blank=True)),
                ("feed_title", models.TextField(blank=True)),
                ("site_url", models.TextField(blank=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["feed", "date"], name="entry_by_feed"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("held_until__isnull", False)), fields=["held_until"], name="entry_held"
            ),
        ),
        migrations.AddConstraint(
            model_name="folder",
            constraint=models.UniqueConstraint(fields=("parent", "name"), name="one_subfolder_of_a_name"),
        ),
        migrations.AddConstraint(
            model_name="folder",
            constraint=models.UniqueConstraint(
                condition=models.Q(("parent", None)), fields=("user", "name"), name="one_top_folder_of_a_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(fields=("user", "name"), name="one_label_of_a_name"),
        ),
        migrations.AddConstraint(
            model_name="feed",
            constraint=models.UniqueConstraint(
                condition=models.Q(("owner", None)),
                fields=("url_hash", "feed_type"),
                name="one_shared_feed_for_an_address",
            ),
        ),
        migrations.AddConstraint(
            model_name="linkedidentity",
            constraint=models.UniqueConstraint(fields=("issuer", "subject"), name="one_user_for_an_identity"),
        ),
        migrations.AddConstraint(
            model_name="linkedidentity",
            constraint=models.UniqueConstraint(fields=("user", "issuer"), name="one_identity_at_a_provider"),
        ),
        migrations.AddConstraint(
            model_name="subscription",
            constraint=models.UniqueConstraint(fields=("user", "feed"), name="one_subscription_to_a_feed"),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(fields=["user", "date", "entry", "story", "hidden"], name="state_by_user"),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("hidden", False)),
                fields=["user", "entry", "story", "hidden"],
                name="state_by_arrival",
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(fields=["subscription", "date", "entry"], name="state_by_subscription"),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("hidden", False), ("read", False)),
                fields=["user", "date", "entry", "story"],
                name="state_unread",
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("hidden", False), ("read", False)),
                fields=["user", "subscription"],
                name="state_unread_counts",
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("starred", True)), fields=["user", "date", "entry"], name="state_starred"
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("changed_at__isnull", False)), fields=["user", "changed_at"], name="state_by_change"
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("read_at__isnull", False)), fields=["read_at"], name="state_by_marking"
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("hidden", True)), fields=["user", "date", "entry"], name="state_hidden"
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(condition=models.Q(("story__isnull", False)), fields=["story"], name="state_by_story"),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("hidden", False), ("read", False), ("story__isnull", False)),
                fields=["user", "story", "subscription"],
                name="state_unread_stories",
            ),
        ),
        migrations.AddConstraint(
            model_name="entrystate",
            constraint=models.UniqueConstraint(fields=("entry", "user"), name="one_state_for_an_entry"),
        ),
        migrations.AddConstraint(
            model_name="twin",
            constraint=models.UniqueConstraint(fields=("entry", "other"), name="one_twin_for_a_pair"),
        ),
        migrations.AddIndex(
            model_name="importedentry",
            index=models.Index(fields=["user", "key"], name="imported_by_key"),
        ),
    ]
