"""A team's ratings, written in each layout. Every writer gives the rows, header first, and the right reading."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.random import Generator

from benchmarks.table_corpus.teams import Team, pick, team

Rows = list[list[str]]
_QUESTIONS = ["tone", "clarity", "relevance"]
_TOPICS = ["noise", "staff", "price", "food", "room"]


@dataclass(frozen=True)
class Known:
    """`answers` has each question's labels by item. `annotators` is None where the table names nobody."""

    rows: Rows
    answers: list[Rows]
    annotators: int | None


def _named(rows: Rows, own: Team) -> Known:
    return Known(rows, own.answers, len(own.people))


def _clutter(rng: Generator, own: Team) -> tuple[list[str], Rows]:
    """Columns that describe the items: their names, and each item's cells."""
    size = len(own.items)
    columns = {
        pick(rng, ["text", "sentence", "Inhalt"]): own.texts,
        "source": list(rng.choice(["web", "mail", "chat"], size)),
        "n_words": list(map(str, rng.integers(40, 400, size))),
        "date": [f"2025-03-{day:02}" for day in rng.integers(1, 29, size)],
    }
    names = [name for name in columns if rng.random() < 0.35]
    return names, [[columns[name][row] for name in names] for row in range(size)]


def _by_item(rng: Generator, own: Team, header: list[str], cells: Rows) -> Rows:
    names, about = _clutter(rng, own)
    body = [[item, *extra, *row] for item, extra, row in zip(own.items, about, cells, strict=True)]
    return [[own.headers[0], *names, *header], *body]


def long(rng: Generator) -> Known:
    own = team(rng)
    names, about = _clutter(rng, own)
    body = [
        [item, person, label, *extra]
        for item, row, extra in zip(own.items, own.answers[0], about, strict=True)
        for person, label in zip(own.people, row, strict=True)
        if label
    ]
    body = [body[at] for at in rng.permutation(len(body))] if rng.random() < 0.3 else body
    order = rng.permutation(3 + len(names)) if rng.random() < 0.4 else np.arange(3 + len(names))
    return _named([[row[at] for at in order] for row in [[*own.headers, *names], *body]], own)


def long_with_questions(rng: Generator) -> Known:
    own = team(rng, questions=3, gaps=False)
    places = list(product(range(len(own.items)), range(len(own.people))))
    if rng.random() < 0.5:
        body = [[own.items[i], own.people[p], *(one[i][p] for one in own.answers)] for i, p in places]
        return _named([[*own.headers[:2], *_QUESTIONS], *body], own)
    asked = list(zip(_QUESTIONS, own.answers, strict=True))
    body = [[own.items[i], own.people[p], name, one[i][p]] for i, p in places for name, one in asked]
    return _named([["item_id", "rater", pick(rng, ["question", "criterion"]), own.headers[2]], *body], own)


def wide(rng: Generator) -> Known:
    own = team(rng)
    header, cells = list(own.people), own.answers[0]
    if rng.random() < 0.2:
        header = [f"label_{number + 1}" for number in range(len(header))]
    if rng.random() < 0.3:
        header.append(pick(rng, ["majority", "Final decision", "gold"]))
        cells = [[*row, Counter(filter(None, row)).most_common(1)[0][0]] for row in cells]
    elif own.labels[0].isdigit() and rng.random() < 0.4:
        header.append(pick(rng, ["Sum", "Total", "Max"]))
        scores = np.array([[int(cell or 0) for cell in row] for row in cells])
        totals = scores.max(axis=1) if header[-1] == "Max" else scores.sum(axis=1)
        cells = [[*row, str(total)] for row, total in zip(cells, totals, strict=True)]
    return _named([header, *cells] if rng.random() < 0.15 else _by_item(rng, own, header, cells), own)


def merged_header(rng: Generator) -> Known:
    own = team(rng, questions=2, gaps=False)
    top = [cell for name in _QUESTIONS[:2] for cell in [name, *[""] * (len(own.people) - 1)]]
    body = [[item, *one, *other] for item, one, other in zip(own.items, *own.answers, strict=True)]
    upper, lower = pick(rng, [(own.headers[0], ""), ("", own.headers[0])])
    return _named([[upper, *top], [lower, *own.people, *own.people], *body], own)


def title_in_cells(rng: Generator) -> Known:
    known = pick(rng, [wide, long])(rng)
    title = pick(rng, [["Project:", "Reviews", "Week:", "12"], ["Study", "Pilot B", "Exported", "2025-03-01"]])
    width = len(known.rows[0])
    return Known([[*title, "Team", "North", *[""] * width][:width], *known.rows], known.answers, known.annotators)


def no_header(rng: Generator) -> Known:
    own = team(rng)
    numbered = [[item, *row] for item, row in zip(own.items, own.answers[0], strict=True)]
    return _named(numbered if rng.random() < 0.3 else own.answers[0], own)


def raters_in_rows(rng: Generator) -> Known:
    own = team(rng, people=(3, 7), items=(10, 40))
    pattern = pick(rng, ["u{}", "item {}", "Q{}", "{}", "clip_{}.wav", "Is message {} rude?"])
    header = [pick(rng, ["", own.headers[1], "name"]), *(pattern.format(n + 1) for n in range(len(own.items)))]
    body = [[person, *row] for person, row in zip(own.people, zip(*own.answers[0], strict=True), strict=True)]
    return _named([header, *body], own)


def survey(rng: Generator) -> Known:
    own = team(rng, people=(4, 8), items=(6, 25))
    asked = [f"How would you rate: {text}?" for text in own.texts]
    columns = list(enumerate(zip(*own.answers[0], strict=True)))
    if rng.random() < 0.5:
        codes = ["StartDate", "Progress", "Finished", "ResponseId", *(f"Q{n + 1}" for n in range(len(asked)))]
        header = [codes, ["Start Date", "Progress", "Finished", "Response ID", *asked]]
        header += [[f'{{"ImportId":"{code}"}}' for code in codes]] if rng.random() < 0.7 else []
        body = [[f"2025-03-0{n + 1} 10:00:00", "100", "1", f"R_{rng.integers(16**9):x}", *row] for n, row in columns]
    else:
        header = [["Respondent ID", "Collector ID", "Start Date", *asked], ["", "", "", *["Response"] * len(asked)]]
        body = [[f"1180000{n}", "4271", f"2025-03-0{n + 1} 10:00:00", *row] for n, row in columns]
    return _named([*header, *body], own)


def pairs(rng: Generator) -> Known:
    own = team(rng, people=(4, 7), gaps=False)
    seats = [rng.permutation(len(own.people))[:2] for _ in own.items]
    chosen = list(zip(own.answers[0], seats, strict=True))
    cells = [[cell for at in two for cell in (own.people[at], row[at])] for row, two in chosen]
    rows = _by_item(rng, own, ["annotator_1", "label_1", "annotator_2", "label_2"], cells)
    return Known(rows, [[[row[at] for at in two] for row, two in chosen]], len(np.unique(seats)))


def votes(rng: Generator) -> Known:
    own = team(rng, people=(3, 8))
    cells = [[str(row.count(label)) for label in own.labels] for row in own.answers[0]]
    header, totals = list(own.labels), [str(sum(map(bool, row))) for row in own.answers[0]]
    if rng.random() < 0.5:
        header = [pick(rng, ["count", "Total", "n", "votos"]), *header]
        cells = [[total, *row] for total, row in zip(totals, cells, strict=True)]
    return Known(_by_item(rng, own, header, cells), own.answers, None)


def _list_writer(rng: Generator) -> Callable[[list[str]], str]:
    writers: list[Callable[[list[str]], str]] = ["|".join, ",".join, ", ".join, "; ".join, repr]
    return pick(rng, writers)


def lists(rng: Generator) -> Known:
    own = team(rng, people=(3, 8), questions=pick(rng, [1, 1, 2]), plain_labels=True)
    write = _list_writer(rng)
    header = [pick(rng, ["labels", "annotator_labels", "ratings", "avis"])]
    header = ["safe.human_scores", "helpful.human_scores"] if own.answers[1:] else header
    cells = [[write(list(filter(None, row))) for row in rows] for rows in zip(*own.answers, strict=True)]
    return Known(_by_item(rng, own, header, cells), own.answers, None)


def parallel_lists(rng: Generator) -> Known:
    own, write = team(rng, people=(3, 8), plain_labels=True), _list_writer(rng)
    cells = [
        [write([name for name, label in zip(own.people, row, strict=True) if label]), write(list(filter(None, row)))]
        for row in own.answers[0]
    ]
    header = pick(rng, [["annotators", "annotations"], ["worker_ids", "labels"], ["raters", "scores"]])
    return _named(_by_item(rng, own, header, cells), own)


def anonymous(rng: Generator) -> Known:
    own = team(rng, people=(3, 6), questions=pick(rng, [1, 3]), gaps=False)
    header = [f"Answer.{name}" for name in _QUESTIONS] if own.answers[1:] else [own.headers[2]]
    first, *rest = _by_item(rng, own, [], [[] for _ in own.items])
    body = [[*row, *(one[i][p] for one in own.answers)] for i, row in enumerate(rest) for p in range(len(own.people))]
    return Known([[*first, *header], *body], own.answers, None)


def _topic_sets(rng: Generator, own: Team) -> list[Rows]:
    truth = rng.random((len(own.items), 1, len(_TOPICS))) < 0.3
    ticks = truth ^ (rng.random((len(own.items), len(own.people), len(_TOPICS))) < 0.1)
    return [[[str(one) for one in np.array(_TOPICS)[row]] or ["food"] for row in item] for item in ticks]


def _as_sets(rows: Rows, chosen: list[Rows]) -> Known:
    return Known(rows, [[["|".join(sorted(one)) for one in item] for item in chosen]], len(chosen[0]))


def sets(rng: Generator) -> Known:
    own, separator = team(rng), pick(rng, [", ", ",", ";", "; "])
    chosen = _topic_sets(rng, own)
    cells = [[separator.join(rng.permutation(one)) for one in item] for item in chosen]
    if rng.random() < 0.5:
        return _as_sets(_by_item(rng, own, own.people, cells), chosen)
    body = [[item, name, cells[i][p]] for i, item in enumerate(own.items) for p, name in enumerate(own.people)]
    return _as_sets([list(own.headers), *body], chosen)


def checklist(rng: Generator) -> Known:
    own, marks = team(rng, items=(15, 40)), pick(rng, [("0", "1"), ("no", "yes"), ("FALSE", "TRUE")])
    chosen = _topic_sets(rng, own)
    body = [
        [item, name, topic, marks[topic in chosen[i][p]]]
        for (i, item), (p, name), topic in product(enumerate(own.items), enumerate(own.people), _TOPICS)
    ]
    last = pick(rng, [("category", "present"), ("label", "value"), ("topic", "applies"), ("Kategorie", "Antwort")])
    return _as_sets([[*own.headers[:2], *last], *body], chosen)


def counts(rng: Generator) -> Known:
    own = team(rng, people=(2, 3), items=(60, 200))
    tally, labels = Counter(map(tuple, own.answers[0])), own.labels
    if rng.random() < 0.4:
        return _named([["first", "second", "Freq"], *([*pair, str(n)] for pair, n in tally.items())], own)
    return _named([["", *labels], *([one, *(str(tally[one, other]) for other in labels)] for one in labels)], own)


WRITERS: tuple[Callable[[Generator], Known], ...] = (
    *(long, long, long_with_questions, wide, wide, wide, merged_header, title_in_cells, no_header, raters_in_rows),
    *(survey, pairs, votes, votes, lists, parallel_lists, anonymous, sets, checklist, counts),
)
