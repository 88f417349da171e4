"""What counts as a word. Decided here, not by the databases, so that both find the same entries."""

import re
import string
import unicodedata

# Scripts that put no space between words, or (Korean) none before a word's endings. Each character is a word of its
# own, so a word of any length is found as a phrase.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff"
)
# Signs that the index gives a meaning. No text keeps them, and both databases take them for letters.
IN_TITLE, IN_AUTHOR, BREAK, _PLUS_PLUS, _SHARP = "§", "¶", "¦", "±", "¤"

_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
# Accents, Hebrew and Arabic vowel points, and variation selectors. The marks of other scripts are part of the spelling.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\ufe00-\ufe0f]")
_UNDECOMPOSED = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
_FIRST_PICTURE = "\u2600"
_ZERO_WIDTH_SPACE = "\u200b"
_PLUS_PLUS_AFTER_LETTER = re.compile(r"\+\+(?<=[A-Za-z]\+\+)")
_SHARP_AFTER_LONE_LETTER = re.compile(r"#(?<=\b[A-Za-z]#)(?![A-Za-z])", re.ASCII)
_ASCII = bytes(range(128))
_NOT_LETTERS = bytes(code for code in _ASCII if not chr(code).isalnum())
_FOLD_ASCII = bytes.maketrans(
    string.ascii_uppercase.encode() + _NOT_LETTERS, string.ascii_lowercase.encode() + b" " * len(_NOT_LETTERS)
)
# Up to this many different characters, a pass of `replace` for each is faster than one of `translate`.
_FEW_CHARACTERS = 24


class _Folds(dict[int, str]):
    """What stands for each character, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        self[code] = chr(code) if code < len(_ASCII) else _fold_character(chr(code))
        return self[code]


_FOLDS = _Folds()


def fold(text: str) -> str:
    """The words without case or accents, with one or more spaces between them."""
    if not text.isascii():
        text = _fold_beyond_ascii(text)
    if "+" in text:
        text = _PLUS_PLUS_AFTER_LETTER.sub(f"{_PLUS_PLUS} ", text)
    if "#" in text:
        text = _SHARP_AFTER_LONE_LETTER.sub(f"{_SHARP} ", text)
    return text.encode().translate(_FOLD_ASCII).decode()


def words_of(text: str) -> tuple[str, ...]:
    return tuple(fold(text).split())


def _fold_beyond_ascii(text: str) -> str:
    others = text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")
    distinct = set(others)
    if len(distinct) > _FEW_CHARACTERS or not unicodedata.is_normalized("NFC", others):
        return unicodedata.normalize("NFC", text).translate(_FOLDS)
    for character in distinct:
        text = text.replace(character, _FOLDS[ord(character)])
    return text


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" and character != _ZERO_WIDTH_SPACE:
        return ""
    if category == "So" and character >= _FIRST_PICTURE:
        return f" {character} "
    if category[0] not in "LMN":
        return " "
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    plain = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", plain)).translate(_UNDECOMPOSED)
    letters = "".join(part if unicodedata.category(part)[0] in "LMN" else " " for part in plain)
    return _IS_UNSPACED.sub(r" \g<0> ", letters)
