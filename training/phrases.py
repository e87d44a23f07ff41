"""Random text of the kinds that screens show. It draws on the `random` module, which the caller seeds."""

import gettext
import random
import re
import string
from functools import cache

from training.sources import SHARE

SIGNS = [*"+-*/=.,%()<>?!#@&:[]{}^~×÷±√π−…$€«»", "+/-", "1/x", "<-", "->", ">>", "<<", "...", "x^y", "n!", "00", "M+"]
_KEYS = ["C", "CE", "AC", "MC", "MR", "MS", "sin", "cos", "ln", "log", "mod", "x", "e", "A", "B", "F", "I", "OK", "EE"]
_ENDINGS = ["txt", "pdf", "png", "docx", "xlsx", "py", "csv", "jpg", "html", "tar.gz", "md", "json", "exe", "log"]
_UNITS = ["KB", "MB", "kB", "GiB", "bytes", "px", "pt", "mm", "ms", "items", "kg", "°C", "min"]
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@cache
def _catalogue(language: str) -> dict[int, list[str]]:
    """Interface messages, by the most characters that they may have."""
    found = set()
    for path in (SHARE / "locale" / language.replace("en", "zh_CN") / "LC_MESSAGES").glob("*.mo"):
        with path.open("rb") as file:
            pairs = gettext.GNUTranslations(file)._catalog.items()
        found |= {str(key).split("\x04")[-1] if language == "en" else text for key, text in pairs if type(key) is str}
    clean = {" ".join(re.sub(r"<[^>]*>|_|%[-\d.$']*l*[a-z]", "", text).split()) for text in found}
    most = (4, 9, 24, 200) if language == "zh_CN" else (9, 18, 45, 400)
    return {
        size: sorted(text for text in clean if (0, *most)[size] // 2 < len(text) <= most[size] and len(text) > 1)
        for size in range(4)
    }


@cache
def _dictionary() -> list[str]:
    return [word for word in (SHARE / "dict/american-english").read_text().split() if "'" not in word]


def word() -> str:
    return random.choice(_dictionary())


def phrase(size: int, language: str = "en") -> str:
    """Size 0 is a menu title, 1 a button's caption, 2 a long label, and 3 a sentence."""
    if language == "en" and random.random() < 0.15:
        return " ".join(word() for _ in range((1, 2, 4, 12)[size])).capitalize()
    return random.choice(_catalogue(language)[size])


def key() -> str:
    return random.choice(random.choice([string.digits, string.digits, SIGNS, SIGNS, _KEYS]))


def _number(most: int) -> int:
    return random.randrange(10 ** random.randint(1, most))


DATA = [
    lambda: str(_number(2)),
    lambda: str(_number(7)),
    lambda: f"{random.choice(['', '', '$', '€', '£', '¥', '-', '+'])}{_number(7) / 100:,.2f}",
    lambda: f"{_number(3) / random.choice([1, 10]):g}{random.choice(['%', ' ' + random.choice(_UNITS)])}",
    lambda: random.choice("-/.").join(f"{n:02}" for n in (random.randint(1990, 2040), _number(1) + 1, _number(1) + 15)),
    lambda: f"{_number(1) + 1} {random.choice(_MONTHS)} {random.randint(1990, 2040)}",
    lambda: f"{random.randrange(24)}:{random.randrange(60):02}{random.choice(['', '', ' AM', ' PM', ':07'])}",
    lambda: f"{word()}{random.choice(['', '_', '-', ' '])}{random.choice(['', _number(4)])}.{random.choice(_ENDINGS)}",
    lambda: f"{word()}{random.choice(['', '.' + word()])}@{word()}.example".lower(),
    lambda: (
        random.choice(["/", "~/", "https://", "file:///", ""]) + "/".join(word() for _ in range(_number(1) % 3 + 1))
    ),
    lambda: random.choice("CDE") + ":\\" + "\\".join(word().capitalize() for _ in range(random.randint(1, 3))),
    lambda: f"{word().title()} {random.choice([word().title(), _number(3)])}",
    lambda: f"{random.choice(['Ctrl', 'Alt', 'Shift+Ctrl'])}+{random.choice([*string.ascii_uppercase, 'F4', '1'])}",
    lambda: "".join(random.choices(string.ascii_uppercase, k=random.randint(1, 3))) + f"-{_number(5):04}",
    lambda: f"{word()}_{word()}({word()}[{_number(2)}], {word()!r}){random.choice([';', ':', ' {', ''])}".lower(),
    lambda: f"{word()} {random.choice(['=', '==', '+=', '<', '->', '|', '*', '&&'])} {_number(3)}",
    lambda: ".".join(str(_number(3)) for _ in range(random.randint(2, 4))),
    word,
]


def datum() -> str:
    return random.choice(DATA)()
