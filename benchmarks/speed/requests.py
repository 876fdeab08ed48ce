"""The reads that `wide` times: every route, and these variants. `benchmarks.inside.writes` has the writes."""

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
    "/topics/": ["q=ing"],
    "/members/<int:pk>/": ["show=answers"],
    "/manage/members/": ["q=regular", "show=staff", "show=suspended"],
    "/review/": ["order=newest", "order=useful", "source=flag", "category={categories}", "age=week", "age=older"],
    "/review/history/": ["moderator={members}"],
    "/review/pairs/": ["verdict=related", "origin=import"],
    "/review/questions/<int:pk>/flag/": ["original={older}"],
    "/review/questions/<int:pk>/mark/": ["original={older}"],
    "/api/v1/review/": ["order=newest", "order=useful", "category={categories}"],
    "/api/v1/questions/": ["category={categories}", "source=benchmark", "tag=dif"],
    "/api/v1/decisions/": ["verdict=related", "origin=import", "question={questions}"],
}


class Timed(NamedTuple):
    route: str
    label: str
    paths: list[str]  # The first only warms up.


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
                yield Timed(route, f"GET {route}{query}", [path + query.format(**site["ids"])] * REPEATS)
    searches = {
        "a sentence": titles[:REPEATS],
        "one word": [max(title.split(), key=len) for title in titles[REPEATS : 2 * REPEATS]],
        "a common word": ["best", "good", "people", "India", "way", "life"],
        "a phrase": [f'"{" ".join(title.split()[2:5])}"' for title in titles[2 * REPEATS : 3 * REPEATS]],
    }
    for name, texts in searches.items():
        yield Timed("/search/", f"search for {name}", [f"/search/?{urlencode({'q': text})}" for text in texts])


def last_page(timed: Timed) -> Timed:
    path = timed.paths[0]
    last = f"{path}{'&' if '?' in path else '?'}before=end"
    return Timed(timed.route, f"{timed.label}, last page", [last] * REPEATS)
