"""Transcribe a film with Whisper, keeping only what it is sure that it heard."""

import logging
import zlib
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from reelmatch.arrays import Floats
from reelmatch.errors import ModelError, needs_extra
from reelmatch.media.film import Film
from reelmatch.media.sound import stream_sound
from reelmatch.progress import task
from reelmatch.script.sentences import has_words
from reelmatch.script.speaking import spoken_words
from reelmatch.time import Span

with needs_extra("speech", "Transcribing"):
    import torch
    import transformers

RATE = 16000
WINDOW_SECONDS = 30
STEP_SECONDS = 0.02
"""Whisper's unit of time."""
MAX_TOKENS = 224
EDGE_SECONDS = 1.5
"""Speech this near a window's end may be cut off, and is heard again in the next."""
OVERLAP_SECONDS = 4
"""Whisper may pass over a sentence that only just begins in its window."""
MIN_ADVANCE_SECONDS = 5
SILENT_LEVEL = 1e-3
MIN_FOCUS = 0.2
"""For a word that it hears, Whisper attends to one moment. For one that it invents, it attends everywhere."""
MIN_LOG_PROBABILITY = -2.2
"""Lenient, since speech that is misheard is still speech."""
MAX_COMPRESSION = 2.4
"""Text that compresses more than this is one phrase, repeated."""
PAUSE_SECONDS = 2.0
SLACK_SECONDS = 0.4
"""How far speech may lie outside the times that Whisper gives it."""
LEAD_SECONDS, TAIL_SECONDS = 0.25, 0.45
"""From where attention peaks for the first and last token, to the edges of their words."""


class _Token(NamedTuple):
    id: int
    log_probability: float
    seconds: float
    """Where in the window the model listened most for it."""
    focus: float
    """The share of the model's attention that was near there."""


class _Utterance(NamedTuple):
    start: float
    end: float
    text: str


def transcribe(film: Film, model: str) -> list[tuple[Span, str]]:
    """What is said, in order. `model` names a Whisper checkpoint. It holds 30 s of sound at a time."""
    whisper = _Whisper(model)
    blocks = stream_sound(film, rate=RATE)
    sound, origin = np.zeros(0, np.float32), 0.0
    said = []
    with task("Listening for speech", float(film.clock.duration)) as advance:
        while len(sound := _topped_up(sound, blocks)):
            window = sound[: WINDOW_SECONDS * RATE]
            seconds = len(window) / RATE
            utterances = whisper.hear(window) if np.abs(window).max() > SILENT_LEVEL else []
            if len(sound) > len(window):
                utterances, seconds = _complete(utterances)
            said += [(_span(origin + each.start, origin + each.end), each.text) for each in utterances]
            sound, origin = sound[round(seconds * RATE) :], origin + seconds
            advance(seconds)
    return said


def _topped_up(sound: Floats, blocks: Iterator[Floats]) -> Floats:
    parts, size = [sound], len(sound)
    while size <= WINDOW_SECONDS * RATE and (block := next(blocks, None)) is not None:
        parts.append(block)
        size += len(block)
    return np.concatenate(parts)


def _complete(utterances: list[_Utterance]) -> tuple[list[_Utterance], float]:
    """Those that the window's end cannot have cut, and where the next window starts."""
    cut = next((each for each in utterances if each.end > WINDOW_SECONDS - EDGE_SECONDS), None)
    if cut is None:
        return utterances, max([WINDOW_SECONDS - OVERLAP_SECONDS, *(each.end for each in utterances)])
    if cut.start < MIN_ADVANCE_SECONDS:
        return utterances, utterances[-1].end
    whole = [each for each in utterances if each.end <= cut.start]
    return whole, max([cut.start - 0.5, *(each.end for each in whole)])


def _span(start: float, end: float) -> Span:
    return Span(Fraction(round(start * 1000), 1000), Fraction(round(end * 1000), 1000))


def _load(kind: Any, model: str, **options: Any) -> Any:
    try:
        return kind.from_pretrained(model, local_files_only=True, **options)
    except (OSError, TypeError, ValueError):
        logging.getLogger("reelmatch").info(f"Downloading {model}, once.")
    try:
        return kind.from_pretrained(model, **options)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise ModelError(
            f"Cannot download the speech model {model} ({type(error).__name__}). "
            "Connect to the internet for one run, or give subtitles."
        ) from error


class _Whisper:
    """Greedy decoding, written out because `generate` gives no probability or attention for each phrase."""

    def __init__(self, model: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.network = _load(transformers.WhisperForConditionalGeneration, model, attn_implementation="eager")
        self.processor = _load(transformers.WhisperProcessor, model)
        self.config = self.network.generation_config
        self.config.max_initial_timestamp_index = None  # A film's windows seldom open on speech.
        self.first_time = self.config.no_timestamps_token_id + 1

    def hear(self, window: Floats) -> list[_Utterance]:
        utterances: list[_Utterance] = []
        phrase: list[_Token] = []
        opened = 0.0
        seconds = len(window) / RATE
        for token in [
            *self._decode(window),
            _Token(self.first_time + round(seconds / STEP_SECONDS), 0, 0, 0),
        ]:
            if token.id < self.first_time:
                phrase.append(token)
                continue
            stamp = min((token.id - self.first_time) * STEP_SECONDS, seconds)
            if phrase and self._is_speech(phrase):
                earliest = max(0, opened - SLACK_SECONDS, *(each.end for each in utterances[-1:]))
                found = self._utterances(phrase, earliest, min(seconds, stamp + SLACK_SECONDS))
                utterances += [each for each in found if each.end > each.start]
            phrase, opened = [], stamp
        return utterances

    @torch.inference_mode()
    def _decode(self, window: Floats) -> list[_Token]:
        features = self.processor.feature_extractor(window, sampling_rate=RATE, return_tensors="pt")
        heard = (self.network.get_encoder()(features.input_features).last_hidden_state,)
        ids = [self.config.decoder_start_token_id]
        first = self.network(encoder_outputs=heard, decoder_input_ids=torch.tensor([ids]), use_cache=True)
        languages = list(self.config.lang_to_id.values())
        ids += [languages[int(first.logits[0, -1, languages].argmax())], self.config.task_to_id["transcribe"]]
        timing_rules = transformers.WhisperTimeStampLogitsProcessor(self.config, begin_index=len(ids))
        tokens: list[_Token] = []
        fresh = ids[1:]
        while len(tokens) < MAX_TOKENS and not _is_looping(ids):
            step = self.network(
                encoder_outputs=heard,
                decoder_input_ids=torch.tensor([fresh]),
                cache=first.cache,
                output_attentions=True,
            )
            logits = step.logits[:, -1].float()
            # Whisper usually has its brackets and notes suppressed, and then makes up words for music.
            logits[0, self.config.eos_token_id + 1 : self.first_time] = -torch.inf
            odds = timing_rules(torch.tensor([ids]), logits)[0].log_softmax(-1)
            chosen = int(odds.argmax())
            if chosen == self.config.eos_token_id:
                break
            heads = [step.cross_attentions[layer][0, head, -1] for layer, head in self.config.alignment_heads]
            attention = np.convolve(torch.stack(heads).mean(0).float().numpy(), np.hanning(17), "same")
            tokens.append(
                _Token(chosen, float(odds[chosen]), attention.argmax() * STEP_SECONDS, float(attention.max()))
            )
            ids.append(chosen)
            fresh = [chosen]
        return tokens

    def _text(self, tokens: list[_Token]) -> str:
        return str(self.processor.tokenizer.decode([token.id for token in tokens]))

    def _is_speech(self, phrase: list[_Token]) -> bool:
        text = self._text(phrase)
        return bool(
            spoken_words(text)
            and np.mean([token.focus for token in phrase]) > MIN_FOCUS
            and np.mean([token.log_probability for token in phrase]) > MIN_LOG_PROBABILITY
            and len(text.encode()) < MAX_COMPRESSION * len(zlib.compress(text.encode()))
        )

    def _utterances(self, phrase: list[_Token], earliest: float, latest: float) -> Iterator[_Utterance]:
        """Whisper's own times are often whole seconds and take in pauses. Where it listened is nearer."""
        groups: list[list[_Token]] = [[]]
        heard: list[list[float]] = [[]]
        for token in phrase:
            piece = self._text([token])
            if has_words(piece) or "\ufffd" in piece:  # For a full stop it listens to the next sentence.
                seconds = min(max(token.seconds, earliest, *heard[-1][-1:]), latest)
                if heard[-1] and seconds - heard[-1][-1] > PAUSE_SECONDS and piece.startswith(" "):
                    groups.append([])
                    heard.append([])
                heard[-1].append(seconds)
            groups[-1].append(token)
        for tokens, times in zip(groups, heard, strict=True):
            start = max(earliest, times[0] - LEAD_SECONDS)
            yield _Utterance(start, min(latest, times[-1] + TAIL_SECONDS), self._text(tokens).strip())


def _is_looping(ids: list[int]) -> bool:
    return len(ids) > 40 and len(set(ids[-32:])) < 6
