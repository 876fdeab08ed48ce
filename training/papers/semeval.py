"""SemEval-2016 and 2017 Task 3, subtask B: the official XML, and the official prediction format."""

import zlib
from collections.abc import Iterable
from pathlib import Path

from lxml import etree

from training.papers.data import DataSet, EvaluationError, Pair, Question, find_file, open_file, require_file

RELEVANT = {"PerfectMatch": True, "Relevant": True, "Irrelevant": False}


def read_semeval(folder: Path) -> DataSet:
    files = {
        "train": [require_file(folder, "*train-part1.xml"), require_file(folder, "*train-part2.xml")],
        "dev": [require_file(folder, "*dev.xml")],
        "test2016": [require_file(folder, "test2016.xml", "SemEval2016*-test.xml")],
    }
    if later := find_file(folder, "test2017.xml", "SemEval2017*-test.xml"):
        files["test2017"] = [later]
    parts = {part: [pair for path in paths for pair in _read(path)] for part, paths in files.items()}
    return DataSet("semeval", parts, ranked=True)


def _read(path: Path) -> list[Pair]:
    try:
        with open_file(path) as file:
            root = etree.parse(file, etree.XMLParser(resolve_entities=False)).getroot()
    except (etree.XMLSyntaxError, OSError, EOFError, zlib.error) as error:
        raise EvaluationError(f"{path} cannot be read as XML: {error}") from error
    try:
        return [_pair(asked, thread) for asked in root.iter("OrgQuestion") for thread in asked.iter("Thread")]
    except (KeyError, ValueError) as error:
        raise EvaluationError(f"{path} is not a labelled SemEval file: missing or unexpected {error}") from error


def _pair(asked: etree._Element, thread: etree._Element) -> Pair:
    related = thread.find("RelQuestion")
    if related is None:
        raise KeyError("RelQuestion")
    # The comments' RELC_RELEVANCE attributes are gold labels of other subtasks, and stay unread.
    answers = (comment.findtext("RelCText", "").strip() for comment in thread.iter("RelComment"))
    return Pair(
        question_id=asked.attrib["ORGQ_ID"],
        candidate_id=related.attrib["RELQ_ID"],
        question=Question(asked.findtext("OrgQSubject", ""), asked.findtext("OrgQBody", "")),
        candidate=Question(
            related.findtext("RelQSubject", ""),
            related.findtext("RelQBody", ""),
            tuple(filter(None, answers)),
            related.get("RELQ_CATEGORY", "").strip(),
        ),
        relevant=RELEVANT[related.attrib["RELQ_RELEVANCE2ORGQ"]],
        search_rank=int(related.attrib["RELQ_RANKING_ORDER"]),
    )


def write_predictions(path: Path, pairs: Iterable[Pair], scores: Iterable[float], threshold: float) -> None:
    """One line a pair: question, candidate, a rank that the scorer ignores, score, verdict."""
    with path.open("w", encoding="utf-8") as file:
        for pair, score in zip(pairs, scores, strict=True):
            verdict = "true" if score >= threshold else "false"
            file.write(f"{pair.question_id}\t{pair.candidate_id}\t0\t{float(score)!r}\t{verdict}\n")
