"""Using an instance over HTTP, as its user's browser and apps do."""

from contextlib import contextmanager

import httpx

from tests.support.instance import PASSWORD
from tests.support.parts import wait_for


class Reader(httpx.Client):
    def submit(self, path, status=302, **form):
        reply = self.post(path, data={"csrfmiddlewaretoken": self.cookies["slashfeed_csrf"], **form})
        assert reply.status_code == status, reply.text
        return reply

    def api(self, path, method="GET", **body):
        reply = self.request(method, f"/v1/{path}", json=body or None).raise_for_status()
        return reply.json() if reply.content else None

    def entries(self, query=""):
        """By their titles."""
        return {entry["title"]: entry for entry in self.api(f"entries?{query}")["entries"]}


@contextmanager
def signed_in(instance, name, token):
    """It starts the web server alone, so that nothing is fetched or pruned meanwhile."""
    instance.process = instance.start("web", "--bind", instance.url.removeprefix("http://"))
    wait_for(instance.is_healthy)
    with Reader(base_url=instance.url, headers={"X-Auth-Token": token}, trust_env=False, timeout=60) as reader:
        reader.get("/login/")
        reader.submit("/login/", username=name, password=PASSWORD)
        yield reader
    instance.stop()
