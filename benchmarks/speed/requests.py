"""The requests that `wide` times. Every route is read with GET; these are the variants and the writes."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

REPEATS = 6

_PARAMETER = re.compile(r"([\w-]+)/<(?:\w+:)?(\w+)>")
_VARIANTS = {
    "/": ["show=top", "show=unanswered"],
    "/categories/<int:category_id>/": ["show=top", "show=unanswered"],
    "/tags/<int:tag_id>/": ["show=top", "show=unanswered"],
    "/review/": ["order=newest", "order=useful", "source=flag", "category={categories}", "age=week"],
    "/api/v1/review/": ["order=newest", "order=useful", "category={categories}"],
    "/api/v1/questions/": ["category={categories}", "source=benchmark", "tag=dif"],
    "/api/v1/decisions/": ["verdict=related", "origin=import"],
}


class Request(NamedTuple):
    method: str
    path: str
    body: bytes | None = None
    kind: str = ""


class Timed(NamedTuple):
    route: str
    label: str
    repeats: list[Request]  # The first only warms up.


def path_of(route: str, site: dict[str, Any]) -> str | None:
    """None if the route needs a value that the benchmark does not have, such as a one-time token."""

    def fill(match: re.Match[str]) -> str:
        value = site["version"] if match[2] == "name" else site["ids"].get(match[1])
        return f"{match[1]}/{value}" if value else match[0]

    path = _PARAMETER.sub(fill, re.sub(r"<\w+:kind>", "questions", route))
    return None if "<" in path else path


def reads(site: dict[str, Any], titles: list[str]) -> Iterator[Timed]:
    for route in site["routes"]:
        if path := path_of(route, site):
            for query in ["", *(f"?{variant}" for variant in _VARIANTS.get(route, []))]:
                yield Timed(
                    route, f"GET {route}{query}", [Request("GET", path + query.format(**site["ids"]))] * REPEATS
                )
    searches = {
        "a sentence": titles[:REPEATS],
        "one word": [max(title.split(), key=len) for title in titles[REPEATS : 2 * REPEATS]],
        "a common word": ["best", "good", "people", "India", "way", "life"],
        "a phrase": [f'"{" ".join(title.split()[2:5])}"' for title in titles[2 * REPEATS : 3 * REPEATS]],
    }
    for name, texts in searches.items():
        yield Timed(
            "/search/", f"search for {name}", [Request("GET", f"/search/?{urlencode({'q': t})}") for t in texts]
        )


def last_page(timed: Timed) -> Timed:
    path = timed.repeats[0].path
    request = Request("GET", f"{path}{'&' if '?' in path else '?'}before=end")
    return Timed(timed.route, f"{timed.label}, last page", [request] * REPEATS)


def writes(site: dict[str, Any], titles: list[str]) -> Iterator[Timed]:
    """Each repeat acts on a question of its own, which waits in the queue."""
    items = iter(site["items"])
    texts = iter(titles)

    def write(method: str, route: str, fields: dict[str, Any], target: str = "question") -> Timed:
        repeats = []
        for _ in range(REPEATS):
            item, title = next(items), next(texts)
            path = re.sub(r"<[\w:]+>", str(item[target]), re.sub(r"<\w+:kind>", "questions", route))
            values = item | {
                "title": title,
                "body": f"{title} I have looked, and found nothing.",
                "draft": {"title": title},
            }
            filled = {name: values.get(value, value) for name, value in fields.items()}
            if route.startswith("/api/"):
                repeats.append(Request(method, path, json.dumps(filled).encode(), "application/json"))
            else:
                repeats.append(Request(method, path, urlencode(filled).encode(), "application/x-www-form-urlencoded"))
        return Timed(route, f"{method} {route}", repeats)

    yield write("POST", "/api/v1/suggestions/", {"title": "title"})
    yield write("POST", "/api/v1/pairs/score/", {"question": "draft", "candidate": "draft"})
    yield write("POST", "/preview/", {"body": "body"})
    yield write("POST", "/<posts:kind>/<int:pk>/vote/", {"vote": "up"})
    yield write("POST", "/<posts:kind>/<int:pk>/comment/", {"body": "body"})
    yield write("POST", "/questions/<int:pk>/answer/", {"body": "body"})
    yield write("POST", "/questions/<int:pk>/close/", {"reason": "Off topic"})
    yield write("POST", "/<any_posts:kind>/<int:pk>/hide/", {})
    yield write("POST", "/<any_posts:kind>/<int:pk>/delete/", {})
    yield write("POST", "/review/act/", {"do": "dismiss", "item": "pk"})
    yield write("POST", "/review/claims/", {})
    yield write("POST", "/review/suggestion-opened/", {})
    yield write("POST", "/api/v1/review/<int:id>/decision/", {"verdict": "duplicate"}, target="pk")
    pair = {"question": "question", "candidate": "top_candidate_id", "verdict": "not_duplicate"}
    yield write("POST", "/api/v1/decisions/", pair)
    yield write("POST", "/api/v1/questions/<int:id>/answers/", {"body": "body"})
    yield write("DELETE", "/api/v1/questions/<int:id>/", {})
    # Last, since they set the worker scanning.
    yield write("PUT", "/api/v1/sources/<text:source>/questions/<text:source_id>/", {"title": "title"})
    yield write("PATCH", "/api/v1/questions/<int:id>/", {"title": "title"})
    yield write("POST", "/api/v1/questions/", {"title": "title", "body": "body"})
