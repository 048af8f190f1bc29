"""Tables that hold no two people's ratings of anything, and so must give no undoubted figure."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from benchmarks.table_corpus.teams import pick, sentences

Rows = list[list[str]]
_ROWS = 80


def _table(header: list[str], *columns: ArrayLike) -> Rows:
    cells: Rows = np.column_stack([np.asarray(column).astype(str) for column in columns]).tolist()
    return [header, *cells]


def flags(rng: Generator) -> Rows:
    """One person's flags, which may well go together."""
    names = pick(rng, [["toxic", "obscene", "insult"], ["urgent", "billing", "legal"], ["Lärm", "Preis", "Essen"]])
    shared = pick(rng, [0, 1]) * rng.normal(size=(_ROWS, 1))
    raised = (shared + rng.normal(size=(_ROWS, 3)) > rng.uniform(0.3, 1.5, 3)).astype(int)
    return _table(["id", "comment_text", *names], range(_ROWS), sentences(rng, _ROWS), raised)


def criteria(rng: Generator) -> Rows:
    """One person's scores on several criteria."""
    names = pick(rng, [["fluency", "coherence", "relevance"], ["food", "service", "decor"], ["Q1", "Q2", "Q3"]])
    scores = 3 + 0.6 * rng.normal(size=(_ROWS, 1)) + rng.normal(rng.normal(0, 0.4, 3), 1, (_ROWS, 3))
    return _table(["id", *names], range(_ROWS), scores.round().clip(1, 5).astype(int))


def measurements(rng: Generator) -> Rows:
    names = pick(rng, [["sepal_length", "sepal_width", "petal_length", "petal_width"], ["jan", "feb", "mar", "apr"]])
    values = rng.normal(5, 1, (_ROWS, 1)) + rng.normal(size=(_ROWS, 4))
    return _table([*names, "kind"], values.round(1), rng.choice(["p", "q", "r"], _ROWS))


def invoices(rng: Generator) -> Rows:
    net = rng.integers(20, 900, _ROWS)
    return _table(["invoice", "net", "tax", "total"], range(_ROWS), net, net // 5, net + net // 5)


def panel(rng: Generator) -> Rows:
    """A value for each of two crossed keys."""
    header = pick(rng, [["store", "year", "sales"], ["country", "quarter", "exports"]])
    values = np.repeat(rng.integers(100, 900, 20), 4) + rng.integers(0, 50, _ROWS)
    return _table(header, np.repeat([f"place {n}" for n in range(20)], 4), np.tile(range(2020, 2024), 20), values)


def orders(rng: Generator) -> Rows:
    products = rng.choice(["pen", "ink", "pad", "clip", "tape"], _ROWS)
    return _table(["order_id", "product", "quantity"], rng.integers(0, 25, _ROWS), products, rng.integers(1, 5, _ROWS))


def tagged_words(rng: Generator) -> Rows:
    tags = ["|".join(rng.choice(["O", "B-PER", "B-LOC"], 9, p=[0.8, 0.1, 0.1])) for _ in range(_ROWS)]
    tokens = [text.replace(" ", "|") for text in sentences(rng, _ROWS)]
    return _table(["id", "tokens", "ner_tags"], range(_ROWS), tokens, tags)


def class_shares(rng: Generator) -> Rows:
    """A model's probabilities, or one label spread over columns."""
    shares = (
        rng.dirichlet(np.ones(3), _ROWS).round(3)
        if rng.random() < 0.5
        else np.eye(3, dtype=int)[rng.integers(0, 3, _ROWS)]
    )
    return _table(["id", "cat", "dog", "bird"], range(_ROWS), shares)


WRITERS: tuple[Callable[[Generator], Rows], ...] = (
    *(flags, criteria, measurements, invoices),
    *(panel, orders, tagged_words, class_shares),
)
