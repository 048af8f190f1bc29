"""A question's promoted gold, its quizzes, and their results."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from agreement.core.caching import cached_property
from agreement.core.errors import InputError
from agreement.core.phrases import count, listing, quoted
from agreement.ingest.parsers.files import Files
from agreement.ingest.values.labels import spelling_key
from agreement.measures.confusion import Confusion
from agreement.project.deciding import DecisionQueue
from agreement.project.saved_batches import now
from agreement.project.saved_calibration import SavedCalibration
from agreement.review.calibration import EVERYONE, Result, Seen, person_key, quiz_order, results_of
from agreement.review.decisions import Decision, as_read, as_stored
from agreement.review.guideline import Example, examples_of, pairs_of
from agreement.review.quiz_tasks import is_a_tools_export, read_export
from agreement.review.returned_sheets import read_returned


@dataclass(frozen=True)
class Quiz:
    """It is known by the time at which it was `made`. `piles` has each person's items; in a tool, `EVERYONE`'s."""

    made: str
    piles: dict[str, list[str]]

    def __str__(self) -> str:
        whom = "Label Studio" if EVERYONE in self.piles else listing(self.piles, 4)
        return f"{self.made[:10]} {self.made[11:19]} UTC, for {whom}"


class Calibration:
    def __init__(self, queue: DecisionQueue, saved: SavedCalibration) -> None:
        self.queue, self._saved, self._study = queue, saved, queue.whole

    # Gold

    @cached_property
    def promoted(self) -> list[str]:
        promoted = self._saved.promoted()
        return [item for item in self.queue.decisions if item in promoted]

    @cached_property
    def promotable(self) -> list[str]:
        """A decision in conflict, or one whose item has changed, is not yet sure enough."""
        taken = {*self.promoted, *self.queue.unsettled}
        return [item for item in self.queue.decisions if item not in taken]

    @cached_property
    def gold(self) -> dict[str, str]:
        """The promoted items that can still be asked, with their labels. It follows the decisions."""
        lost = {*self.queue.unsettled, *self.seen.by(EVERYONE)}
        return {item: self.queue.decisions[item].label for item in self.promoted if item not in lost}

    def promote(self, items: Iterable[str]) -> None:
        self._saved.promote(set(items) & set(self.promotable))

    def demote(self, items: Iterable[str]) -> None:
        self._saved.demote(items)

    @cached_property
    def seen(self) -> Seen:
        return Seen([*self._saved.shown(), *self.queue.deciders])

    @cached_property
    def met(self) -> Seen:
        """Beside what has been seen: what was answered in a quiz or mixed into the work, and may yet be shown."""
        return Seen([*self._met_by_the_team, *self.queue.deciders])

    @cached_property
    def _met_by_the_team(self) -> list[tuple[str, str]]:
        mixed_in = self.queue.mixed_in[["item", "annotator"]].to_numpy().tolist()
        return [*self._saved.shown(), *mixed_in, *((item, person) for item, _, person, _ in self._saved.answers())]

    @cached_property
    def _seen_by_someone_unknown(self) -> set[str]:
        """What a user who is known only by a number may have seen under their name."""
        team = set(map(person_key, self._study.annotators))
        on_the_team = [(item, name) for item, name in self.queue.deciders if person_key(name) in team]
        return {item for item, name in (*self._saved.shown(), *on_the_team) if not name.isdigit()}

    @property
    def outdated_key(self) -> pd.DataFrame:
        """The rows of mixed-in gold whose decision has been changed or undone, as they should now be."""
        rows, decisions = self.queue.mixed_in, self.queue.decisions
        if rows.empty:
            return rows
        rows = rows[rows["item"].isin(self._saved.promoted()) & (rows["question"] == self._study.name)]
        gold = pd.Series([decisions[item].label if item in decisions else "" for item in rows["item"]], rows.index, str)
        return rows.assign(gold=gold)[gold != rows["gold"]]

    @property
    def asked(self) -> list[tuple[str, str]]:
        """Item and person, in any quiz."""
        return [(item, person) for item, _, person in self._saved.asked()]

    # Quizzes

    @property
    def quizzes(self) -> list[Quiz]:
        """The latest first."""
        piles: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for item, quiz, person in self._saved.asked():
            piles[quiz][person].append(item)
        return [Quiz(made, dict(piles[made])) for made in sorted(piles, reverse=True)]

    def draft(self, people: Sequence[str], size: int, confusion: Confusion) -> dict[str, list[str]]:
        """Each one's items, the same for all as far as they are new to them. With no people, one pile for a tool."""
        pairs = pairs_of(self._study, {item: self.queue.decisions[item] for item in self.gold})
        order = quiz_order(pairs, confusion.ranked_pairs, seed=len(self.quizzes))
        barred = {name: self.met.perhaps_by(name) for name in people}
        # Nobody knows yet who will take it in a tool.
        barred = barred or {EVERYONE: {item for item, _ in self._met_by_the_team} | self._seen_by_someone_unknown}
        rng, piles = np.random.default_rng(0), {}
        for name, items in barred.items():
            pile = [item for item in order if item not in items][:size]
            piles[name] = [pile[place] for place in rng.permutation(len(pile))]
        return piles

    def hand_out(self, piles: dict[str, list[str]]) -> None:
        self._saved.add_quiz(now(), piles)

    def delete(self, quiz: Quiz) -> None:
        """With its answers. Who has been shown what is kept."""
        self._saved.delete_quiz(quiz.made)

    def examples(self, items: Iterable[str]) -> tuple[Example, ...]:
        columns = self.queue.batch.reading.merged.content_columns
        return examples_of(self._study, [self.queue.decisions[item] for item in items], columns)

    # Results

    def take_answers(self, files: Files) -> list[str]:
        """From filled workbooks or a tool's export. Says what became of them."""
        reading, question = self.queue.batch.reading, self._study.name
        if not self.quizzes:
            raise InputError("No quiz has been made on this question yet.")
        if is_a_tools_export(files):
            returned = read_export(files, self._study)
        else:
            returned = read_returned(files, reading, question, self.queue.batch.id, is_a_quiz=True)
        outcomes = list(self._outcomes(as_stored(returned.opinions, reading, question)))
        taken = [(one.item, quiz, one.decided_by, one.label) for one, quiz, why in outcomes if not why]
        self._saved.add_answers(taken)
        people = quoted(dict.fromkeys(person for _, _, person, _ in taken))
        passed = Counter(why for _, _, why in outcomes if why)
        return [
            f"Scored {count(len(taken), 'answer')}{people and f' by {people}'}.",
            *(f"Not scored: {count(number, 'answer')} {why}." for why, number in passed.items()),
            *returned.notes,
        ]

    def _outcomes(self, answers: Iterable[Decision]) -> Iterator[tuple[Decision, str, str]]:
        """Each with its quiz, or else with why it is not scored."""
        known = {(item, spelling_key(person)): label for item, _, person, label in self._saved.answers()}
        asked = {(item, spelling_key(person)): quiz for item, quiz, person in self._saved.asked()}
        # A workbook may have been passed on to someone else.
        asked_of_anyone = {item: quiz for (item, _), quiz in sorted(asked.items(), key=lambda entry: entry[1])}
        naming = {(quiz, person.isdigit()) for _, quiz, person, _ in self._saved.answers()}
        for answer in answers:
            key = (answer.item, spelling_key(answer.decided_by))
            quiz = asked.get(key) or asked.get((answer.item, EVERYONE)) or asked_of_anyone.get(answer.item, "")
            if key in known:
                why = "that came before" if known[key] == answer.label else "changed since the first, which stands"
            elif not quiz or answer.item not in self.queue.decisions:
                why = "on items that are in no quiz, or no longer decided"
            elif (answer.item, EVERYONE) in asked and (quiz, not answer.decided_by.isdigit()) in naming:
                why = "from an export that names people in another way than the one before, and so may repeat it"
            elif self._may_know(answer.decided_by, answer.item):
                why = "on items whose answer that person may have been shown, or has helped to decide"
            else:
                why = ""
            yield answer, quiz, why

    def _may_know(self, person: str, item: str) -> bool:
        return item in self.seen.perhaps_by(person) or (person.isdigit() and item in self._seen_by_someone_unknown)

    def results(self, quiz: Quiz, confidence: float) -> list[Result]:
        reading, given = self.queue.batch.reading, self._saved.answers()
        blank = Decision(item="", label="", keyed_by=reading.id_columns[0])
        own = [
            replace(blank, item=item, label=label, decided_by=name)
            for item, made, name, label in given
            if made == quiz.made
        ]
        return results_of(as_read(own, reading, self._study.name), self.queue.decisions, confidence)

    def show_misses(self, result: Result, quiz: Quiz) -> tuple[Example, ...]:
        """For a sheet that is leaving the dashboard. It also tells which answers were right, so all count as shown."""
        answered = self._saved.answers()
        own = [
            item
            for item, made, name, _ in answered
            if (made, spelling_key(name)) == (quiz.made, spelling_key(result.person))
        ]
        self._saved.mark_shown(own, result.person)
        return self.examples(result.given)
