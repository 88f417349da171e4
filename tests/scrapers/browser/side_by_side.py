from concurrent.futures import ThreadPoolExecutor

from scrapers.errors import ScrapeError


def render_all(renderer, requests):
    """What each named request gave or raised. A render mostly waits, so several run at once."""

    def attempt(request):
        try:
            return renderer.render(request)
        except ScrapeError as error:
            return error

    with ThreadPoolExecutor(5) as pool:
        return dict(zip(requests, pool.map(attempt, requests.values()), strict=True))
