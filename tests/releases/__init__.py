"""What each release has stored, which every later version must open.

Each has a folder named for its version, which never changes once the release is out:

    data.zip          the data folder: an SQLite database, the key and the blobs
    backup.zip        from `slashfeed backup`
    archive.warc.gz   from `slashfeed export_warc`
    secrets.json      the API token and the published feed's address, which are new each time

`python -m tests.releases` makes the present version's, with the product's own commands and pages.
"""
