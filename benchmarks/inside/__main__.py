"""`python -m benchmarks.inside VECTOR_FILE MODULE.FUNCTION ARGUMENTS`: arguments and result are JSON."""

import json
import os
import sys
from functools import partial
from pathlib import Path

import django
from django.utils.module_loading import import_string

from benchmarks import vectors

if __name__ == "__main__":
    vector_file, function, arguments = sys.argv[1:]
    os.environ["DJANGO_SETTINGS_MODULE"] = "cqa_site.settings"
    django.setup()
    import_string("cqa_site.database.bring_up_to_date")()
    vectors.replace_encoding(partial(vectors.remembered, Path(vector_file)))
    print("\n" + json.dumps(import_string(f"benchmarks.inside.{function}")(*json.loads(arguments))))
