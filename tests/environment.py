"""Loaded before Django, so that tests never touch a real site's data, settings or cloud account."""

import atexit
import os
import shutil
import tempfile

DATA_DIR = tempfile.mkdtemp(prefix="cqa-test-")
atexit.register(shutil.rmtree, DATA_DIR, ignore_errors=True)

for name in list(os.environ):
    if name.startswith(("CQA_", "AWS_", "EMAIL_URL")) and name != "CQA_CACHE_DIR":
        del os.environ[name]

os.environ.update(
    DJANGO_SETTINGS_MODULE="cqa_site.settings",
    CQA_DATA_DIR=DATA_DIR,
    CQA_ENCODER="fast",
    CQA_POST_RATE="100000/min",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL="",
    AWS_EC2_METADATA_DISABLED="true",
    # Playwright keeps an event loop in the main thread, which Django mistakes for asynchronous code.
    DJANGO_ALLOW_ASYNC_UNSAFE="true",
)
