from django.urls import path

from feeds.views import archive
from feeds.views.organise import bulk, folders, health, labels, subscriptions, transfer

urlpatterns = [
    path("subscriptions/", subscriptions.subscriptions, name="subscriptions"),
    path("subscriptions/change/", bulk.change, name="change_subscriptions"),
    path("subscriptions/folders/", folders.folders, name="folders"),
    path("subscriptions/folders/<id:key>/", folders.edit, name="edit_folder"),
    path("subscriptions/folders/<id:key>/delete/", folders.delete, name="delete_folder"),
    path("subscriptions/labels/", labels.labels, name="labels"),
    path("subscriptions/labels/<id:key>/", labels.rename, name="rename_label"),
    path("subscriptions/labels/<id:key>/delete/", labels.delete, name="delete_label"),
    path("subscriptions/bookmarklet/", subscriptions.bookmarklet, name="bookmarklet"),
    path("health/", health.health, name="health"),
    path("transfer/", transfer.transfer, name="transfer"),
    path("transfer/opml/", transfer.upload_opml, name="import_opml"),
    path("transfer/starred/", transfer.upload_starred, name="import_starred"),
    path("transfer/report/", transfer.report, name="import_report"),
    path("transfer/subscriptions.opml", transfer.download_opml, name="export_opml"),
    path("transfer/starred.json", transfer.download_starred, name="export_starred"),
    path("transfer/archive.warc.gz", archive.download, name="export_warc"),
]
