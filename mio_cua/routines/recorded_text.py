"""Compares a text that a routine recorded with one on the screen, allowing for the parts that vary from run to run."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from mio_cua.core.textmatch import contains_text, literal, normalize
from mio_cua.routines.context import may_be_misread
from mio_cua.scene.alerts import is_error

# The words with which applications report that something was done. They never vary.
_OUTCOMES = {
    "en": "ok|done|ready|sent|paid|success\\w*|succeeded|completed?|finished|thanks?|welcome|saved|stored|added|"
    "created|updated|deleted|removed|submitted|approved|accepted|confirmed|applied|recorded|registered|booked|posted|"
    "published|imported|exported|uploaded|received|scheduled|assigned|closed|settled|shipped|connected|copied|moved",
    "de": "gespeichert|gesendet|erstellt|angelegt|hinzugefügt|gelöscht|erfolg\\w*|fertig|erledigt|danke|gebucht",
    "fr": "(?:enregistr|envoy|ajout|cré|supprim|termin|valid)ée?s?|succès|réussie?|merci",
    "es": "(?:guardad|enviad|añadid|cread|eliminad|completad|registrad)[oa]s?|éxito|listo|hecho|gracias",
    "pt": "(?:salv|gravad|adicionad|criad|excluíd|concluíd|cadastrad)[oa]s?|sucesso|pronto|obrigad[oa]",
    "it": "(?:salvat|inviat|aggiunt|creat|eliminat|completat|registrat)[oaie]|successo|fatto|grazie",
    "ru": "(?:сохран|отправл|добавл|удал|выполн|заверш)[её]н[оаы]?|создан[оаы]?|успе\\w+|готово|спасибо",
}
_UNSPACED_OUTCOMES = {
    "zh": "成功|完成|完毕|已|谢谢|感谢",
    "ja": "完了|ました|済み|ありがとう",
    "ko": "완료|성공|니다|됨",
}
_OUTCOME = re.compile(
    rf"\b(?:{'|'.join(_OUTCOMES.values())})\b|{'|'.join(_UNSPACED_OUTCOMES.values())}|^\w{{4,}}ed\W*$", re.IGNORECASE
)
_LETTER = r"[^\W\d_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"  # of a script with spaces
_PART = rf"(?:{_LETTER}|[\d_])"
_TOKEN = rf"{_PART}++(?:[-.,:/@'+]{_PART}++)*+"  # possessive, so that a row of them can't backtrack
_NUMBER = rf"-?(?=[\w.,:/'-]*\d){_TOKEN}(?: \d{{3}}\b(?:[.,]\d+)?){{0,4}}"
_NAME = rf"{_TOKEN}(?:[ &]+{_TOKEN}){{0,4}}"
_MAX_SEEN, _MIN_TRUNCATED = 300, 8  # characters


@dataclass(frozen=True)
class Values:
    """The values that may appear in a recorded text."""

    now: Mapping[str, str] = field(default_factory=dict)
    recorded: Mapping[str, str] = field(default_factory=dict)
    constants: Sequence[str] = ()  # the steps' own words, which don't vary although they hold numbers
    subjects: Sequence[str] = ()  # the texts of the rows that were acted on, which a message may start with


class RecordedText:
    """Variables stand for their values. Other numbers, codes and proper names may differ, and the wording may not."""

    def __init__(self, template: str, values: Values) -> None:
        self._values = values
        self._parts = re.split(r"(?<!\$)\$\{(\w+)\}", unicodedata.normalize("NFKC", template).strip())
        self._own = " ".join(self._parts[::2])

    @property
    def has_variable(self) -> bool:
        return len(self._parts) > 1

    @property
    def is_report(self) -> bool:
        """Whether it says that something was done."""
        return bool(_OUTCOME.search(self._own))

    @property
    def is_number(self) -> bool:
        return not self.has_variable and not re.search(r"[^\W\d_]", re.sub(_NUMBER, "", self._own))

    @property
    def is_data(self) -> bool:
        """Whether it is nothing but names and numbers, such as an address, and so varies with the values."""
        worded = any(word.islower() and word.isalpha() for word in re.findall(_TOKEN, self._own))
        return not (self.has_variable or self.is_report or worded or re.search(r"\w:(?!\d)|[!。]", self._own))

    @property
    def is_error(self) -> bool:
        return is_error(" x ".join(self._parts[::2]))

    def fits(self, seen: str, from_pixels: bool = False) -> bool:
        """Return whether the text occurs in `seen`, and is not negated there."""
        seen = normalize(seen[-_MAX_SEEN:])
        if not (found := self._loose.search(seen)):
            return from_pixels and not self.has_variable and self._is_misread(seen)
        reports = [word[0] for word in _OUTCOME.finditer(self._own) if contains_text(self._own, word[0])]
        return all(contains_text(seen, literal(words)) for words in (found[0], *reports))

    def is_whole_of(self, seen: str) -> bool:
        """Return whether `seen` is this text, with at most other numbers."""
        return bool(self._pattern(names_vary=False).fullmatch(normalize(seen[:_MAX_SEEN])))

    def _is_misread(self, seen: str) -> bool:
        if any(words in self._own for words in self._values.constants if re.search(r"\d", words)):
            return False
        return may_be_misread(*(re.sub(r"[1-9][\d.,]*", "1", text) for text in (self._own, seen)))

    @cached_property
    def _loose(self) -> re.Pattern[str]:
        return self._pattern(names_vary=not self.is_data)

    def _pattern(self, names_vary: bool) -> re.Pattern[str]:
        pieces: list[str] = []
        for index, part in enumerate(self._parts):
            if index % 2:
                pieces.append(_of_value(self._values.now.get(part, f"${{{part}}}")))
            else:
                pieces += self._of_own_text(part, names_vary, starts=not index)
        return re.compile(rf"(?<!{_PART}){' ?'.join(filter(None, pieces))}(?!{_PART})")

    def _of_own_text(self, text: str, names_vary: bool, starts: bool) -> list[str]:
        constants = [re.escape(words) for words in self._values.constants if len(words) > 2 and words in text]
        kept = rf"(?<!{_PART})(?:{'|'.join(constants) or '(?!)'})(?!{_PART})"
        pieces, after_number = list[str](), False
        for found in re.finditer(rf"({kept})|{_TOKEN}|\S", text):
            token = found[0]
            is_number = not found[1] and bool(re.search(r"\d", token))
            is_first = bool(re.search(r"[.!?] $", text[: found.start()])) or (starts and not found.start())
            is_name = names_vary and (token[0].isupper() or bool(re.search(r"\w[.@]\w", token)))
            if found[1] or _OUTCOME.search(f"{token} ."):
                piece = re.escape(normalize(token))
            elif is_number:
                piece = self._of_number(token)
            elif is_name and is_first and not pieces:
                known = [text for text in (*self._values.subjects, *self._values.now.values()) if text.strip()]
                piece = _either(token, *known, *(text.split()[0] for text in known))
            elif is_name and not is_first:
                piece = _NAME if pieces[-1:] not in ([_NAME], [""]) else ""
            elif after_number and re.fullmatch(rf"{_LETTER}{{3,}}", token):  # a plural's ending
                piece = rf"{re.escape(normalize(token)[: max(3, len(token) - 3)])}{_LETTER}{{0,5}}"
            else:
                replaced = [name for name, value in self._values.recorded.items() if value == token]
                piece = _either(token, *(self._values.now.get(name, token) for name in replaced))
            pieces.append(piece)
            after_number = is_number
        return pieces

    def _of_number(self, token: str) -> str:
        if re.search(_LETTER, token):  # a code, which may have no digit the next time
            return _TOKEN
        if self.is_number:
            return _NUMBER
        # "0 records saved" and "3 errors" say the opposite of "1 record saved" and "0 errors".
        if token != "0":
            return rf"(?!0(?![.,:]?\d)){_NUMBER}"
        return "0" if self.is_report else _NUMBER


def _either(*texts: str) -> str:
    return f"(?:{'|'.join(re.escape(normalize(text)) for text in texts if text.strip())})"


def _of_value(value: str) -> str:
    """Return a pattern for the value as it may be shown: a formatted number, or a truncated text."""
    value = normalize(value)
    if number := re.fullmatch(r"0*(\d+)(?:[.,](\d*?)0*)?", value):
        cents = rf"[.,]{number[2]}0*" if number[2] else "(?:[.,]0+)?"
        return f"(?:{re.escape(value)}|" + "[,.' ]?".join(number[1]) + f"{cents})"
    if len(value) > 2 * _MIN_TRUNCATED:
        return rf"(?:{re.escape(value)}|{re.escape(value[:_MIN_TRUNCATED])}.*?\.\.\.)"
    return re.escape(value)
