"""The files in the storage, on disk or on S3."""

from collections.abc import Iterator

from django.core.files.storage import default_storage


def blob_names(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in files)
    for name in folders:
        yield from blob_names(f"{folder}{name}/")
