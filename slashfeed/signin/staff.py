"""What being staff allows."""

from typing import Any

from django.contrib.auth.backends import ModelBackend

# So that nobody has to pick from a list of permissions. feeds/admin/users.py limits which users they reach.
_STAFF_PERMISSIONS = frozenset(
    f"feeds.{action}_{model}"
    for model in ("feed", "listingrule", "site", "user")
    for action in ("view", "add", "change", "delete")
)


class StaffBackend(ModelBackend):
    def get_all_permissions(self, user_obj: Any, obj: Any = None) -> set[str]:
        granted = super().get_all_permissions(user_obj, obj)
        return granted | _STAFF_PERMISSIONS if user_obj.is_active and user_obj.is_staff and obj is None else granted
