"""Loaded before Django, so that tests never touch a real site's data."""

import atexit
import os
import shutil
import tempfile

DATA_DIR = tempfile.mkdtemp(prefix="cqa-test-")
atexit.register(shutil.rmtree, DATA_DIR, ignore_errors=True)

os.environ["DJANGO_SETTINGS_MODULE"] = "cqa_site.settings"
os.environ["CQA_DATA_DIR"] = DATA_DIR
os.environ["CQA_ENCODER"] = "fast"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
