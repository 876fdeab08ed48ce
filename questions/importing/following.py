"""Takes over what changed at the source, and keeps what was changed here."""

from typing import Any

from questions.importing.records import PostRecord
from questions.models.posts import Post

# What the source last said of one post. It is stored in `SourceCopy.seen`.
Seen = dict[str, Any]


def follows_source(seen: Seen, name: str, *, here: object, there: object) -> bool:
    """Whether to take the source's value: it is new, and ours is still the one that the source gave."""
    before, seen[name] = seen.get(name), there
    return there != before and here == before


def post_fields(record: PostRecord) -> dict[str, Any]:
    return {"author_name": record.author, "source_url": record.url, "licence": record.licence}


def update_post(post: Post, record: PostRecord, seen: Seen) -> None:
    for name, value in post_fields(record).items():
        if value:
            setattr(post, name, value)
    if "score" in record.model_fields_set:
        # Votes cast here stay on top of the source's score.
        post.score += record.score - seen["score"]
        seen["score"] = record.score


def snapshot(post: Post) -> dict[str, Any]:
    return {field.attname: getattr(post, field.attname) for field in post._meta.concrete_fields}
