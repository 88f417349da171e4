"""The real nginx with TLS on loopback, running deploy/nginx.conf."""

import shutil
import socket
import ssl
from contextlib import contextmanager
from pathlib import Path

import trustme

from tests.support.chromium import process_tree
from tests.support.parts import missing, wait_for

EXAMPLE = Path(__file__).parents[2] / "deploy" / "nginx.conf"


@contextmanager
def running_nginx(folder, port, changes):
    """`changes` maps text of the example to what replaces it. Gives a TLS context that trusts the server."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or missing("nginx")
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    certificate.private_key_pem.write_to_path(folder / "privkey.pem")
    site = EXAMPLE.read_text()
    for old, new in {"443": f"127.0.0.1:{port}", "/etc/ssl/example.org": str(folder), **changes}.items():
        assert old in site
        site = site.replace(old, new)
    spools = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {spools}\n{site} }}"
    (folder / "nginx.conf").write_text(main)
    with process_tree([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]):
        wait_for(lambda: _listens(port))
        yield trust


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
