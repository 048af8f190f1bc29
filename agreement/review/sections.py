"""An item's content taken apart for reading: its fields, the turns of a conversation, and answers to compare."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from agreement.ingest.values import headers
from agreement.ingest.values.answers import SET_SEPARATOR

_ANSWER = "response|answer|output|completion|reply|summary|conversation|generation|translation|candidate|option"
_SIDE = "[abc0-3]|left|right|first|second"
# Matched against a name's words, so that `responseA`, `Response 1` and `model_b_output` all fit.
_RIVAL = re.compile(
    rf"(?:\w+ )?(?:{_ANSWER}|text|sentence) (?:{_SIDE})|(?:\w+ )?(?:{_SIDE}) (?:{_ANSWER})"
    rf"|(?:(?:{_ANSWER}) )?(?:chosen|rejected)(?: (?:{_ANSWER}|text))?"
)
_RIVAL_HEADING = re.compile(rf"(?im)^((?:{_ANSWER})[ _](?:{_SIDE})|chosen|rejected):\s")
_ROLE = "user|human|assistant|ai|bot|chatbot|system|agent|customer|client|model|gpt|tool|speaker ?\\w"
_ROLE_PREFIX = re.compile(rf"(?im)^[ \t]*(?:#+ )?({_ROLE}):\s")
_NAME_PREFIX = re.compile(r"(?m)^([^\W\d][\w .]{0,19}):\s")
_SPEAKER_KEYS = ("role", "from", "speaker", "author")
_TEXT_KEYS = ("content", "value", "text", "message")
_MOST_SPEAKERS = 4
# Unless it holds a label, a field such as `model answer` is what the annotators were asked about.
_UNDER_JUDGEMENT = ("answer", "response", "output", "reference")


@dataclass(frozen=True)
class Turn:
    speaker: str
    text: str


@dataclass(frozen=True)
class Section:
    """`name` is its column's, if that is known. A rival is one of the answers that the item asks to compare."""

    name: str
    text: str
    is_rival: bool = False

    @property
    def turns(self) -> list[Turn]:
        """Empty unless the text is a conversation."""
        return _listed_turns(self.text) or _prefixed_turns(self.text)

    @property
    def readable(self) -> str:
        turns = _listed_turns(self.text)
        return "\n\n".join(f"{turn.speaker}: {turn.text}" for turn in turns) if turns else self.text


def sections_of(content: str, columns: Sequence[str], metadata: Mapping[str, str]) -> list[Section]:
    """`content` was joined from `columns`. Conversations and rivals that were left in the metadata come too."""
    fields = _fields(content, columns)
    if len(fields) == 1:
        fields = _rivals_within(*fields.popitem())
    rivals = [name for name, text in (fields | dict(metadata)).items() if text and _is_rival(name)]
    # On its own, a column such as `chosen` is more likely someone's verdict.
    rivals = sorted(rivals, key=headers.words) if len(rivals) > 1 else []
    fields |= {name: text for name, text in metadata.items() if name in rivals or _listed_turns(text)}
    found = [Section(name, text) for name, text in fields.items() if text and name not in rivals]
    return [*found, *(Section(name, fields[name], is_rival=True) for name in rivals)]


def other_fields(metadata: Mapping[str, str], sections: Sequence[Section]) -> dict[str, str]:
    shown = {one.name for one in sections}
    return {name: text for name, text in metadata.items() if name not in shown}


def shared_turns(rivals: Sequence[Section]) -> list[Turn]:
    """The opening that rival conversations have in common. Each keeps at least its last turn."""
    openings = zip(*(one.turns[:-1] for one in rivals), strict=False)
    return [turns[0] for turns in takewhile(lambda turns: len(set(turns)) == 1, openings)]


def without_hints(metadata: Mapping[str, str], labels: Collection[str]) -> dict[str, str]:
    """Without the fields that may tell how anyone voted, such as `majority`, `notes` or one that holds a label."""
    known = {label.casefold() for label in labels}
    return {name: value for name, value in metadata.items() if not _is_hint(name, value, known)}


def _is_hint(name: str, value: str, labels: set[str]) -> bool:
    words = headers.words(name)
    if not labels.isdisjoint([value.casefold(), *value.casefold().split(SET_SEPARATOR), *words]):
        return True
    if words and words[-1] in _UNDER_JUDGEMENT:
        return False
    singular = " ".join(word.removesuffix("s") for word in words)
    is_about_votes = any(headers.mentions(role, f"{name} {singular}") for role in ("label", "annotator"))
    return is_about_votes or headers.is_no_rating(name)


def _is_rival(name: str) -> bool:
    return bool(_RIVAL.fullmatch(" ".join(headers.words(name))))


def _fields(content: str, columns: Sequence[str]) -> dict[str, str]:
    """Undoes `content.shown`, which heads each of several fields with its name and leaves out the empty ones."""
    if len(columns) < 2:
        return {"".join(columns): content}
    pattern = "".join(rf"(?:{re.escape(name)}: (.*?)\n)?" for name in columns)
    is_headed = content.startswith(tuple(f"{name}: " for name in columns))
    match = re.fullmatch(pattern, content + "\n", re.DOTALL) if is_headed else None
    return dict(zip(columns, match.groups(""), strict=True)) if match else {"": content}


def _rivals_within(name: str, text: str) -> dict[str, str]:
    """One text may hold both, under `Response A:` and `Response B:`."""
    before, *rest = _RIVAL_HEADING.split(text)
    names, texts = rest[::2], rest[1::2]
    if len(names) < 2 or len(set(names)) < len(names) or _is_rival(name):
        return {name: text}
    return {name: before.strip(), **dict(zip(names, map(str.strip, texts), strict=True))}


def _listed_turns(text: str) -> list[Turn]:
    if not re.match(r"\s*(\[\s*\{|\{\s*[\"'])", text):
        return []
    messages = _parsed(text)
    if isinstance(messages, dict):  # a list under one key, or a lone message
        messages = next(iter(messages.values())) if len(messages) == 1 else [messages]
    if not isinstance(messages, list):
        return []
    turns = [turn for turn in map(_turn, messages) if turn]
    return turns if len(turns) == len(messages) else []


def _parsed(text: str) -> object:
    """JSON, a list as pandas writes one into a CSV, or a JSON file's list as it stands in a cell."""
    for parse in (json.loads, ast.literal_eval, _between_bars):
        try:
            with warnings.catch_warnings(action="ignore"):  # Python remarks on unknown escapes
                return parse(text.strip())
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
    return None


def _between_bars(text: str) -> list[object]:
    decoder, members, start = json.JSONDecoder(), [], 0
    while start < len(text):
        member, end = decoder.raw_decode(text, start)
        if text[end : end + 1] not in ("", SET_SEPARATOR):
            raise ValueError(text)
        members.append(member)
        start = end + 1
    return members


def _turn(message: object) -> Turn | None:
    if not isinstance(message, dict):
        return None
    speaker = next((key for key in _SPEAKER_KEYS if isinstance(message.get(key), str)), None)
    said = next((key for key in _TEXT_KEYS if key in message), None)
    if speaker is None or said is None:
        return None
    # Whatever else a message holds, such as a call to a tool, may be what is being judged.
    rest = [f"{key}: {_as_text(value)}" for key, value in message.items() if key not in (speaker, said) and value]
    return Turn(message[speaker], "\n".join(filter(None, [_as_text(message[said]), *rest])))


def _as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(_as_text, value))
    if isinstance(value, dict) and set(value) <= {"type", "text"} and "text" in value:
        return _as_text(value["text"])
    return "" if value is None else str(value)


def _prefixed_turns(text: str) -> list[Turn]:
    """Two known roles make a conversation. Other names do if one speaks again, which a form's headings never do."""
    before, turns = _split(_ROLE_PREFIX, text)
    if len({turn.speaker.casefold() for turn in turns}) > 1:
        return [Turn("", before), *turns] if before else turns
    before, turns = _split(_NAME_PREFIX, text)
    speakers = len({turn.speaker for turn in turns})
    return turns if not before and 1 < speakers <= _MOST_SPEAKERS and speakers < len(turns) else []


def _split(prefix: re.Pattern[str], text: str) -> tuple[str, list[Turn]]:
    before, *rest = prefix.split(text)
    return before.strip(), [Turn(speaker, said.strip()) for speaker, said in zip(rest[::2], rest[1::2], strict=True)]
