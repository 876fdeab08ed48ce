"""Every setting comes from the environment and has a safe default; docs/configuration.md lists them."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import environ

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
CQA_DATA_DIR = Path(env.str("CQA_DATA_DIR", "data")).resolve()
CQA_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)


def _stored_secret_key() -> str:
    path = CQA_DATA_DIR / "secret-key"
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=CQA_DATA_DIR) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


SECRET_KEY = env.str("CQA_SECRET_KEY", "") or _stored_secret_key()
DEBUG = env.bool("CQA_DEBUG", False)
ALLOWED_HOSTS = env.list("CQA_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])

CQA_SITE_NAME = env.str("CQA_SITE_NAME", "Questions")
CQA_SITE_URL = env.str("CQA_SITE_URL", "http://127.0.0.1:8000").rstrip("/")
CQA_PRIVATE = env.bool("CQA_PRIVATE", False)
CQA_SIGNUP_OPEN = env.bool("CQA_SIGNUP_OPEN", not CQA_PRIVATE)
CQA_POST_RATE = env.str("CQA_POST_RATE", "10/min")
CQA_SUGGEST_RATE = env.str("CQA_SUGGEST_RATE", "300/min")
CQA_API_RATE = env.str("CQA_API_RATE", "600/min")
CQA_PROXY_COUNT = env.int("CQA_PROXY_COUNT", 0)

LANGUAGE_CODE = env.str("CQA_LANGUAGE", "en")
TIME_ZONE = env.str("CQA_TIME_ZONE", "UTC")
LOCALE_PATHS = [CQA_DATA_DIR / "locale"]
CQA_ENCODER = env.str("CQA_ENCODER", "accurate" if LANGUAGE_CODE.lower().split("-")[0] == "en" else "multilingual")
# Exported encoders are large and slow to make, so sites on one machine share them.
CQA_CACHE_DIR = Path(env.str("CQA_CACHE_DIR", str(Path(env.str("XDG_CACHE_HOME", "~/.cache")) / "cqa"))).expanduser()

INSTALLED_APPS = [
    "cqa_site",
    "questions",
    "similarity",
    "training",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "questions.integrations.cors.allow_listed_origins",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "questions.middleware.content_security_policy",
    "questions.middleware.PrivateSiteMiddleware",
]
ROOT_URLCONF = "cqa_site.urls"
WSGI_APPLICATION = "cqa_site.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "questions.context.site",
            ]
        },
    }
]

DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "") or f"sqlite:///{CQA_DATA_DIR / 'forum.sqlite3'}")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL",
    }
    DATABASES["default"]["TEST"] = {"NAME": str(CQA_DATA_DIR / "test.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Neither cache is Redis, so that people can log in, post and get suggestions while it is down.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cqa_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 10_000}},
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": CQA_DATA_DIR / "uploads"},
    },
    "models": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": env.str("CQA_MODEL_DIR", str(CQA_DATA_DIR / "models")), "allow_overwrite": True},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

AUTH_USER_MODEL = "questions.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "questions.accounts.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if env.str("EMAIL_URL", "") else "none"
ALLAUTH_TRUSTED_PROXY_COUNT = CQA_PROXY_COUNT

CQA_EMAIL_CONFIGURED = bool(env.str("EMAIL_URL", ""))
globals().update(env.email_url_config(env.str("EMAIL_URL", "") or "dummymail://"))
DEFAULT_FROM_EMAIL = env.str("CQA_FROM_EMAIL", "forum@localhost")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "questions.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_RATES": {"suggest": CQA_SUGGEST_RATE, "api": CQA_API_RATE, "post": CQA_POST_RATE},
    "EXCEPTION_HANDLER": "questions.api.errors.handle",
    "NUM_PROXIES": CQA_PROXY_COUNT,
}
SPECTACULAR_SETTINGS = {
    "TITLE": f"{CQA_SITE_NAME} API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

REDIS_URL = env.str("REDIS_URL", "")
CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "default"
# Tasks only wake a worker for work that is recorded in the database, so these also recover lost messages.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "similarity.tasks.process_pending": 10,
        "similarity.imports.tasks.resume_imports": 30,
        "similarity.sweeps.tasks.resume_sweeps": 30,
        "questions.desk.tasks.send_notice_emails": 60,
        "questions.integrations.tasks.deliver_webhooks": 15,
        "training.tasks.supervise_runs": 10,
    }.items()
}
CELERY_IMPORTS = sorted({task.rpartition(".")[0] for task in CELERY_BEAT_SCHEDULE})

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
}
