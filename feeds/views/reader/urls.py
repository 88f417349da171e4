from django.urls import path
from django.views.generic import TemplateView

from feeds.views import proxy

_page = TemplateView.as_view(template_name="page.html")

urlpatterns = [
    path("", _page, name="home"),
    path("feed/<int:key>/", _page, name="subscription"),
    path("folder/<int:key>/", _page, name="folder"),
    path("label/<int:key>/", _page, name="label"),
    path("search/", _page, name="search"),
    path("preferences/", _page, name="preferences"),
    path("icon/<int:key>", proxy.icon, name="icon"),
    path("image/<token>", proxy.image, name="image"),
]
