"""A backup is a zip file that opens on either database, in this version and in later ones.

manifest.json       the format, the migrations that had been applied, each table's columns and its last id
secret.key
tables/NAME.jsonl   one row on each line
blobs/...           all that the storage holds
"""
