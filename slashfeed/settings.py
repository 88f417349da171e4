"""Django's settings. What an operator can change is read from the environment; docs/settings.md lists it."""

import multiprocessing
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from scrapers.extensions import EMBEDDERS, RENDERERS
from scrapers.markup.embeds import PLAYERS
from scrapers.net.guard import Guard
from slashfeed import environment as env

# Lets annotations such as ModelAdmin[Feed] be evaluated.
django_stubs_ext.monkeypatch()
# django-q2 forks, but makes its locks for the default method, which would start a further process to track them.
multiprocessing.set_start_method("fork", force=True)
env.load_dotenv()

DATA_DIR = env.data_folder(user_data_path("slashfeed"))
SECRET_KEY = env.text("SLASHFEED_SECRET_KEY") or env.generated_key(DATA_DIR / "secret.key")
DATABASES = {"default": env.database(DATA_DIR / "slashfeed.sqlite3")}
BASE_URL = env.base_url("SLASHFEED_BASE_URL")

TRUSTED_PROXIES = env.networks("SLASHFEED_TRUSTED_PROXIES", "127.0.0.1,::1")
AUTH_HEADER = env.text("SLASHFEED_AUTH_HEADER")
AUTH_HEADER_FROM = env.networks("SLASHFEED_AUTH_HEADER_FROM")
env.needs("SLASHFEED_AUTH_HEADER", "SLASHFEED_AUTH_HEADER_FROM")
OIDC_ISSUER = env.url("SLASHFEED_OIDC_ISSUER", "https", "http")
OIDC_CLIENT_ID = env.text("SLASHFEED_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = env.text("SLASHFEED_OIDC_CLIENT_SECRET")
OIDC_NAME = env.text("SLASHFEED_OIDC_NAME", "single sign-on")
env.needs("SLASHFEED_OIDC_ISSUER", "SLASHFEED_OIDC_CLIENT_ID", "SLASHFEED_BASE_URL")
if OIDC_ISSUER and not find_spec("authlib"):
    raise ImproperlyConfigured("SLASHFEED_OIDC_ISSUER needs an extra. Install slashfeed[oidc].")
SIGN_UP = env.choice("SLASHFEED_SIGN_UP", "off", "on") == "on"
METRICS_TOKEN = env.text("SLASHFEED_METRICS_TOKEN")

GUARD = env.parsed("SLASHFEED_ALLOW_NETWORKS", "", Guard.allowing, "a list of ranges like 192.168.1.0/24,127.0.0.0/8")
PROXY_URL = env.url("SLASHFEED_PROXY_URL", "http", "https")
SITE_INTERVAL = env.seconds("SLASHFEED_SITE_INTERVAL", 1)
KEEP_DAYS = env.count("SLASHFEED_KEEP_DAYS", 90, least=0)
STARTER_OPML = env.text("SLASHFEED_STARTER_OPML")

ARCHIVE = env.choice("SLASHFEED_ARCHIVE", "starred", "all", "off")
STORAGES = {
    "default": env.storage(DATA_DIR / "blobs"),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

env.extensions()
EMBEDDER = env.choice("SLASHFEED_EMBEDDER", "off", *EMBEDDERS.paths)
EMBEDDING = env.embedding(EMBEDDER, DATA_DIR / "models")
MIN_SIMILARITY = env.count("SLASHFEED_MIN_SIMILARITY", 25, least=0, most=99) / 100

RENDERER = env.choice("SLASHFEED_RENDERER", "auto", *RENDERERS.paths, "off")
RENDER_INTERVAL = env.seconds("SLASHFEED_RENDER_INTERVAL", 30)
RENDER_WORKERS = env.count("SLASHFEED_RENDER_WORKERS", 2)
BROWSERLESS_URL = env.url("SLASHFEED_BROWSERLESS_URL", "http", "https")
BROWSERLESS_TOKEN = env.text("SLASHFEED_BROWSERLESS_TOKEN")
BROWSERLESS_PATH = env.text("SLASHFEED_BROWSERLESS_PATH", "/chromium/content")
BROWSER_PROXY = env.text("SLASHFEED_BROWSER_PROXY")
CDP_URL = env.url("SLASHFEED_CDP_URL", "http", "https", "ws", "wss")

DEBUG = False
ROOT_URLCONF = "slashfeed.urls"
INSTALLED_APPS = [
    "slashfeed",
    "feeds",
    # Loaded with the URLs, so that a command does not pay for it.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "django_q",
]
MIDDLEWARE = [
    "slashfeed.signin.proxy.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "feeds.models.precedence.users_first",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    *(["slashfeed.signin.header.HeaderSignIn"] if AUTH_HEADER else []),
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "feeds.views.reader.preferences.in_own_time_zone",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TIME_ZONE = "UTC"

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["feeds.templatetags.icons"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = f"{urlsplit(BASE_URL).path}/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "feeds.User"
AUTHENTICATION_BACKENDS = ["slashfeed.signin.staff.StaffBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 90 * 24 * 3600
# Cookies ignore ports, so Django's own names would clash with any other Django site on this host.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "slashfeed_session", "slashfeed_csrf"

_base = urlsplit(BASE_URL)
# With no public address any name is answered: nothing is sent by mail, and every page needs a host-bound cookie.
ALLOWED_HOSTS = [_base.netloc.removesuffix(f":{_base.port}"), "localhost", "127.0.0.1", "[::1]"] if BASE_URL else ["*"]
# What goes before a path from reverse(), which already has any sub-path. Empty with no public address.
ORIGIN = BASE_URL.removesuffix(_base.path)
FORCE_SCRIPT_NAME = _base.path or None
CSRF_TRUSTED_ORIGINS = [ORIGIN] if BASE_URL else []
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = _base.path or "/"
# Messages would otherwise travel in a cookie for the whole host.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _base.scheme == "https"
SECURE_SSL_HOST = _base.netloc
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# They ask for HSTS on every subdomain and in browsers' built-in list, which is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SECURE_CSP = {
    "default-src": ["'self'"],
    "img-src": ["'self'", "data:"],
    "media-src": ["http:", "https:"],
    "frame-src": ["'self'", *(f"https://{host}" for host in PLAYERS)],
    "object-src": ["'none'"],
    "base-uri": ["'none'"],
    "form-action": ["'self'"],
    "frame-ancestors": ["'none'"],
}

# docs/architecture.md gives the reason for each of these.
TASK_SECONDS = 300
FETCH_WORKERS = 4
Q_CLUSTER = {
    "name": "fetch",
    "orm": "default",
    "workers": FETCH_WORKERS,
    "timeout": TASK_SECONDS,
    "retry": 4 * TASK_SECONDS,
    "queue_limit": 1,
    "ack_failures": True,
    "save_limit": -1,
    "catch_up": False,
    "max_rss": 400 * 1024,
    "log_level": "WARNING",
    "label": "Task queue",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "slashfeed.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Its warnings repeat the address of each 404, and some addresses are secrets.
        "django.request": {"level": "ERROR"},
        "readability": {"level": "CRITICAL"},
    },
}
