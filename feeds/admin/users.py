"""Managing users by three roles. Staff reach readers alone: to set someone's password is to become them."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.db import models, transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from feeds.models import LinkedIdentity, User
from feeds.reading.access import user_of
from feeds.sources.departure import delete_user


class Role(models.TextChoices):
    READER = "reader", _("Reader")
    STAFF = "staff", _("Staff")
    ADMINISTRATOR = "administrator", _("Administrator")

    @classmethod
    def of(cls, user: User) -> Role:
        return cls.ADMINISTRATOR if user.is_superuser else cls.STAFF if user.is_staff else cls.READER


class RoleForm(forms.ModelForm[User]):
    role = forms.ChoiceField(
        label=_("Role"),
        choices=Role,
        required=False,
        help_text=_(
            "A reader has feeds of their own. Staff also manage readers and everyone's feeds, and see the status page. "
            "An administrator also manages staff and gives out roles."
        ),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = Role.of(self.instance)


class AddForm(RoleForm, AdminUserCreationForm[User]):
    pass


class ChangeForm(RoleForm, UserChangeForm[User]):
    class Meta:
        help_texts = {
            "username": _("After a change, apps that use the Fever API need a new token."),
            "is_active": _("Turn this off to keep someone out without deleting their feeds."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].help_text = ""
        self.fields["password"].widget.template_name = "admin/feeds/user/password.html"


class IdentityInline(admin.TabularInline[LinkedIdentity, User]):
    """Only its owner can make a link, by signing in at the provider."""

    model = LinkedIdentity
    readonly_fields = ("issuer", "subject")

    def has_add_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(DjangoUserAdmin[User]):
    form, add_form = ChangeForm, AddForm
    add_form_template = "admin/feeds/user/add_form.html"
    list_display = ("username", "role", "is_active", "subscription_count", "last_login")
    list_filter = ("is_active",)
    search_fields = ("username",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        users = super().get_queryset(request).annotate(feed_count=Count("subscriptions"))
        return users if user_of(request).is_superuser else users.filter(is_staff=False, is_superuser=False)

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        role = ("role",) if _sets_role(request, obj) else ()
        if obj is None:
            return [(None, {"fields": ("username", *role, "usable_password", "password1", "password2")})]
        return [(None, {"fields": ("username", "password", *role, *(() if obj == request.user else ("is_active",)))})]

    def get_inlines(self, request: HttpRequest, obj: User | None = None) -> Any:
        return [IdentityInline] if obj and obj.identities.exists() else []

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if _sets_role(request, obj) and "role" in form.changed_data and (role := form.cleaned_data["role"]):
            obj.is_staff, obj.is_superuser = role != Role.READER, role == Role.ADMINISTRATOR
        super().save_model(request, obj, form, change)

    def response_add(self, request: HttpRequest, obj: User, post_url_continue: str | None = None) -> HttpResponse:
        """Back to the list. Django's own goes on to a second form, which here has nothing to add."""
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own would list every entry and mark."""
        line = _("%s, with their subscriptions, stars, labels and filters. Feeds that others follow are kept.")
        return [line % user for user in objs], {}, {_("your own account")} if request.user in objs else set(), []

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self.delete_queryset(request, [obj])

    def delete_queryset(self, request: HttpRequest, queryset: Iterable[User]) -> None:
        for user in queryset:
            # Once the admin's own transaction is over, or all the steps would be one.
            transaction.on_commit(partial(delete_user, user))

    @admin.display(description=_("role"))
    def role(self, user: User) -> str:
        return str(Role.of(user).label)

    @admin.display(description=_("feeds"), ordering="feed_count")
    def subscription_count(self, user: Any) -> int:
        return int(user.feed_count)


def _sets_role(request: HttpRequest, user: User | None) -> bool:
    """Nobody changes their own, so an administrator always remains."""
    return user_of(request).is_superuser and user != request.user
