from django.contrib import admin
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import RedirectView

from slashfeed.health import healthcheck
from slashfeed.monitoring.metrics import metrics
from slashfeed.monitoring.status import status
from slashfeed.signin import oidc
from slashfeed.signin.first_account import create_first_account
from slashfeed.signin.password import SignInView, admin_sign_in

admin.autodiscover()

urlpatterns = [
    path("healthcheck", healthcheck),
    path("metrics", metrics, name="metrics"),
    path("status/", status, name="status"),
    path("login/", SignInView.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<token>/", create_first_account, name="setup"),
    path("oidc/", oidc.begin, name="oidc"),
    path("oidc/callback/", oidc.callback, name="oidc_callback"),
    path("oidc/link/", oidc.link, name="oidc_link"),
    path("oidc/unlink/", oidc.unlink, name="oidc_unlink"),
    path("admin/login/", admin_sign_in),
    # The admin's own form has no limit on guesses.
    path("admin/password_change/", RedirectView.as_view(pattern_name="preferences")),
    path("admin/", admin.site.urls),
    path("", include("feeds.urls")),
]
