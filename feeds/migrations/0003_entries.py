import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import feeds.models.meaning


class Migration(migrations.Migration):
    dependencies = [
        ("feeds", "0002_feeds"),
    ]

    operations = [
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
                (
                    "feed",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="feeds.feed",
                    ),
                ),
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
                        db_index=False,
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
            index=models.Index(
                fields=["feed", "date", "fingerprint", "guid_hash", "url_hash", "title_hash", "text_hash", "date_hash"],
                name="entry_by_feed",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("held_until__isnull", False)), fields=["held_until"], name="entry_held"
            ),
        ),
        migrations.AddIndex(
            model_name="preview",
            index=models.Index(condition=models.Q(("lease__isnull", False)), fields=["lease"], name="preview_leased"),
        ),
        migrations.AddConstraint(
            model_name="twin",
            constraint=models.UniqueConstraint(fields=("entry", "other"), name="one_twin_for_a_pair"),
        ),
        migrations.AddIndex(
            model_name="archiverequest",
            index=models.Index(
                condition=models.Q(("lease__isnull", False)), fields=["lease"], name="archiverequest_leased"
            ),
        ),
        migrations.AddIndex(
            model_name="embeddingrequest",
            index=models.Index(
                condition=models.Q(("lease__isnull", False)), fields=["lease"], name="embeddingrequest_leased"
            ),
        ),
        migrations.AddIndex(
            model_name="fulltextrequest",
            index=models.Index(
                condition=models.Q(("lease__isnull", False)), fields=["lease"], name="fulltextrequest_leased"
            ),
        ),
        migrations.AddIndex(
            model_name="importedentry",
            index=models.Index(fields=["user", "key"], name="imported_by_key"),
        ),
    ]
