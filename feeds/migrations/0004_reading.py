import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import feeds.models.published


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0003_entries"),
    ]

    operations = [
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
                        db_index=False,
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
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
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
            name="EntryCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("unread", models.IntegerField()),
                ("read", models.IntegerField()),
                (
                    "subscription",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="counts",
                        to="feeds.subscription",
                    ),
                ),
            ],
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
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(
                condition=models.Q(("lease__isnull", False)), fields=["lease"], name="notification_leased"
            ),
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
                condition=models.Q(("starred", True)), fields=["user", "date", "entry"], name="state_starred"
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(
                condition=models.Q(("starred", True)), fields=["user", "entry"], name="state_starred_by_arrival"
            ),
        ),
        migrations.AddIndex(
            model_name="entrystate",
            index=models.Index(fields=["user", "changed_at", "entry"], name="state_by_change"),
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
    ]
