from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin

from feeds.models import User


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    list_display = ("username", "is_staff", "is_active", "last_login")
    list_filter = ("is_staff", "is_active")
