"""Who a request comes from: passwords, OpenID Connect, and a reverse proxy's word."""
