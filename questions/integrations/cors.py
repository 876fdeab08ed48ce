from questions.middleware import Handler


def allow_listed_origins(get_response: Handler) -> Handler:
    return get_response
