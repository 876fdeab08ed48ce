"""What the product gains from more decisions (the learning curve), fine-tuning, and each kind of evidence."""

import random
import time
from functools import partial
from typing import Any

from benchmarks import data
from benchmarks.quality import plot, product, scoring
from benchmarks.work import Tables, Work

DECISIONS = (0, 25, 100, 400)


def curve(work: Work) -> Tables:
    forum, queries = data.forum(work.data, "travel"), product.duplicates_among(data.queries(work.data, "travel"))
    drafts = product.titles(queries)
    marked = [record for record in forum if data.originals_of(record)]
    random.Random(0).shuffle(marked)

    def point(size: int) -> dict[str, Any]:
        unmarked = [record | {"duplicate_of": None} for record in forum]
        links = [(record["id"], id_) for record in marked[:size] for id_ in data.originals_of(record)]
        with work.scratch_site(work.site("travel-unmarked", lambda site: site.load(unmarked))) as site:
            site.call("actions.add_links", links)
            starter = product.ask(site, drafts)
            if not size:
                return {"verdict": "", "starter": starter, "trained": starter, "served": starter}
            run = product.retrain(site)
            site.call("actions.activate_newest")
            trained = product.ask(site, drafts)
        return run | {"starter": starter, "trained": trained, "served": trained if run["live"] else starter}

    rows, lines = [], {}
    for size in (*(size for size in DECISIONS if size < len(marked)), len(marked)):
        measured = work.result(f"curve-{size}", partial(point, size))
        starter, trained, served = (
            scoring.judge(forum, queries, measured[n]) for n in ("starter", "trained", "served")
        )
        lines[size] = {"served": served, "starter": starter}
        rows.append(
            {"decisions": size, "gate": measured["verdict"]}
            | scoring.hit_rates(served)
            | scoring.gains(served, starter, "over starter")
            | scoring.gains(trained, starter, "over starter, if activated regardless")
        )
    (work.options.plot or work.folder / "learning-curve.svg").write_text(plot.learning_curve(lines))
    return {"travel: what is served after `retrain`, against the starter with the same decisions": rows}


def fine_tuning(work: Work) -> Tables:
    forum, queries = data.forum(work.data, "travel"), data.queries(work.data, "travel")

    def run(option: str) -> dict[str, Any]:
        with work.scratch_site(product.imported(work, "travel")) as site:
            started = time.monotonic()
            version = product.retrain(site, option) | {"seconds": time.monotonic() - started}
            site.call("actions.activate_newest")
            return version | {"rankings": product.ask(site, product.titles(queries))}

    runs = {name: work.result(f"tuning{name}", partial(run, name)) for name in ("--no-fine-tune", "--fine-tune")}
    outcomes = {name: scoring.judge(forum, queries, measured["rankings"]) for name, measured in runs.items()}
    return {
        "travel: retrained with and without fine-tuning the encoder": [
            {"option": f"`{name}`", "gate": runs[name]["verdict"], "seconds": runs[name]["seconds"]}
            | scoring.hit_rates(own)
            | {"queue@100": scoring.queue_precision(own)}
            | scoring.gains(own, outcomes["--no-fine-tune"], "change")
            for name, own in outcomes.items()
        ]
    }


def ablation(work: Work) -> Tables:
    forum, queries = data.forum(work.data, "travel"), product.duplicates_among(data.queries(work.data, "travel"))

    def rankings(without: list[str]) -> list[scoring.Ranking]:
        with work.scratch_site(product.imported(work, "travel")) as site:
            site.call("retraining.train_and_activate", without)
            return product.ask(site, product.titles(queries))

    whole = scoring.judge(forum, queries, work.result("ablation-nothing", partial(rankings, [])))
    rows = [{"left out": "nothing"} | scoring.hit_rates(whole)]
    for groups in work.options.without:
        own = scoring.judge(forum, queries, work.result(f"ablation-{groups}", partial(rankings, groups.split("+"))))
        rows.append({"left out": groups} | scoring.hit_rates(own) | scoring.gains(own, whole, "change"))
    return {"travel: the served ranking, retrained without some of its evidence": rows}
