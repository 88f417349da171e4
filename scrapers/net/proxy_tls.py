"""TLS for the filtering proxy, which must read a browser's https requests to add a feed's secrets to them."""

import ssl
from datetime import UTC, datetime, timedelta
from functools import cache
from tempfile import NamedTemporaryFile

import httpx


@cache
def towards_site() -> ssl.SSLContext:
    """Trusts what the HTTP client trusts."""
    return httpx.create_ssl_context()


@cache
def towards_browser() -> ssl.SSLContext:
    """A throwaway certificate. The browser accepts any, and the proxy checks each site's in its place."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=SlashFeed")
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), now, now + timedelta(days=365)
    )
    pem = serialization.Encoding.PEM
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # The ssl module loads keys from files only.
    with NamedTemporaryFile(buffering=0) as file:
        file.write(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
        file.write(builder.sign(key, hashes.SHA256()).public_bytes(pem))
        context.load_cert_chain(file.name)
    return context
