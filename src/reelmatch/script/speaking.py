"""Text as it is spoken: how long it takes, and which words of a caption are speech."""

import re
import unicodedata

from reelmatch.script.sentences import UNSPACED, has_words

WORDS_PER_MINUTE = 160
"""A usual pace for audio description."""
LETTERS_PER_WORD = 4.4
"""In English narration. Counting letters too keeps the pace right for Swahili's and German's long words."""
MORAE_PER_WORD = 2.6
"""Japanese read at about 420 morae a minute matches English at 160 words."""
MORAE_PER_KANJI = 1.8
WORDS_PER_DIGIT = 0.8

_KANA = re.compile("(?![ゃゅょャュョァィゥェォ・])[\u3041-\u30ff\uff66-\uff9d\uac00-\ud7a3]")
_KANJI = re.compile("[\u3400-\u9fff\uf900-\ufaff]")
_SPACED_WORD = re.compile(rf"(?:(?![{UNSPACED}\uac00-\ud7a3])[^\W\d_]|(?<=\w)['’])+")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|［[^［］]*］|\*[^*]+\*")
_SPEAKER = re.compile(r"(?:^|(?<=[.!?…>-]) )[-– ]*[A-ZÀ-Þ][A-ZÀ-Þ0-9 .'#]{1,24}:(?= |$)")


def speaking_seconds(text: str, *, words_per_minute: float = WORDS_PER_MINUTE) -> float:
    """About how long the text takes to read aloud. Japanese is paced by its morae."""
    text = unicodedata.normalize("NFC", text)
    spaced = _SPACED_WORD.findall(text)
    words = (len(spaced) + sum(map(len, spaced)) / LETTERS_PER_WORD) / 2
    words += (len(_KANA.findall(text)) + MORAE_PER_KANJI * len(_KANJI.findall(text))) / MORAE_PER_WORD
    words += WORDS_PER_DIGIT * sum(map(str.isdigit, text))
    return 60 * words / words_per_minute


def spoken_words(caption: str) -> str:
    """A caption without [sounds], (sounds) and SPEAKERS' names; empty if nothing is said. Lyrics stay."""
    words = _SPEAKER.sub(" ", " ".join(_SOUND.sub(" ", caption).split()))
    words = " ".join(re.sub("[♪♫♬]|>>", " ", words).split()).strip("-–: ")
    only_music = re.fullmatch(r"(?i)\W*(?:\w+ )?(?:music|musique)(?: playing| plays)?[^\w.?!]*", words)
    return words if has_words(words) and not only_music else ""
