"""What a phone needs to install the reader."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _


# Browsers ask for it without cookies.
@login_not_required
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"img/app-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {
        "name": "SlashFeed",
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": "#fbfaf9",
        "icons": icons,
        "shortcuts": [
            {"name": _("Starred"), "url": reverse("starred")},
            {"name": _("Search"), "url": reverse("search")},
        ],
    }
    return JsonResponse(app, content_type="application/manifest+json")
