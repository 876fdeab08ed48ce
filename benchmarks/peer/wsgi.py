import gc

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

application = get_wsgi_application()
# Loads the model as each process starts, and keeps the garbage collector from walking it, as the product does.
get_resolver().reverse_dict  # noqa: B018
gc.freeze()
