"""SMPTE timecode: the labels that editors give to frames. A label counts frames; it is not a time."""

import re
from dataclasses import dataclass
from fractions import Fraction

from reelmatch.errors import DataError

PATTERN = r"(\d\d?)[:;.](\d\d)[:;.](\d\d)([:;.,])(\d{2,3})"
DROP_FRAME_RATES = (Fraction(30000, 1001), Fraction(60000, 1001), Fraction(120000, 1001))


@dataclass(frozen=True)
class Timecode:
    """One way to label frames: a rate, and whether labels are dropped to keep up with the clock."""

    rate: Fraction
    drop_frame: bool = False

    @classmethod
    def like(cls, label: str | None, rate: Fraction) -> "Timecode":
        """The timecode that `label` is written in. It is drop-frame only if it says so and `rate` can be."""
        return cls(rate, rate in DROP_FRAME_RATES and bool(re.search(r"[;.,]\d+$", label or "")))

    @property
    def base(self) -> int:
        """Labels in a second."""
        return max(round(self.rate), 1)

    @property
    def is_standard(self) -> bool:
        """Whether the rate is whole, or whole and slowed by 1000/1001 as NTSC is."""
        return self.rate in (self.base, Fraction(self.base * 1000, 1001))

    @property
    def _dropped(self) -> int:
        """Labels skipped at the start of each minute but every tenth."""
        return self.base // 15 if self.drop_frame else 0

    def frame(self, label: str) -> int:
        """How many frames after 00:00:00:00 the frame called `label` is."""
        match = re.fullmatch(PATTERN, label)
        if not match:
            raise DataError(f"{label[:40]!r} is not a timecode: expected HH:MM:SS:FF.")
        hours, minutes, seconds, frames = map(int, match.group(1, 2, 3, 5))
        minutes += 60 * hours
        return (60 * minutes + seconds) * self.base + frames - self._dropped * (minutes - minutes // 10)

    def label(self, frame: int) -> str:
        """`HH:MM:SS:FF`, with `;` before the frames if drop-frame. The hours start again at 24."""
        short_minute = 60 * self.base - self._dropped
        tens, rest = divmod(frame, 10 * short_minute + self._dropped)
        frame += self._dropped * (9 * tens + max(rest - self._dropped, 0) // short_minute)
        seconds, frames = divmod(frame, self.base)
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        return f"{hours % 24:02}:{minutes:02}:{seconds:02}{';' if self.drop_frame else ':'}{frames:02}"


def format_rate(rate: Fraction) -> str:
    """A rate as editors say it: `25`, `29.97`, `23.976`."""
    return f"{float(rate):.3f}".rstrip("0").rstrip(".")
