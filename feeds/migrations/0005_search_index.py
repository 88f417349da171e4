"""What the search index needs beyond Django's own tables."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE feeds_words USING fts5(words, content='', tokenize='ascii')",
        "INSERT INTO feeds_words (feeds_words, rank) VALUES ('automerge', 64), ('crisismerge', 128), "
        "('hashsize', 8000000)",
    ],
    "postgresql": [
        "ALTER TABLE feeds_searchdocument ADD COLUMN words tsvector",
        # Out of the row, so that listing matches reads few pages, and not compressed, which costs more than it saves.
        "ALTER TABLE feeds_searchdocument ALTER COLUMN words SET STORAGE EXTERNAL",
        "CREATE INDEX feeds_words ON feeds_searchdocument USING gin (words)",
    ],
}
DROP = {
    "sqlite": ["DROP TABLE feeds_words", "DROP TABLE IF EXISTS feeds_words_draft"],
    "postgresql": ["ALTER TABLE feeds_searchdocument DROP COLUMN words"],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("feeds", "0004_reading")]
    operations = [migrations.RunPython(create, drop)]
