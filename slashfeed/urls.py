from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from slashfeed.first_account import create_first_account
from slashfeed.health import healthcheck

admin.autodiscover()

urlpatterns = [
    path("healthcheck", healthcheck),
    path("login/", LoginView.as_view(redirect_authenticated_user=True), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<token>/", create_first_account, name="setup"),
    path("admin/", admin.site.urls),
    path("", include("feeds.urls")),
]
