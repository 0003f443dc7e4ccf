import threading

import pytest

from reelmatch.errors import ReelmatchError
from reelmatch.media import decoder
from reelmatch.media.frames import read_frames
from reelmatch.media.probe import open_film
from reelmatch.threads import num_threads, side_by_side
from reelmatch.transitions.detect import detect_shots
from tests.footage import write_shots


def test_results_keep_their_order_when_a_later_one_ends_first():
    second_is_done = threading.Event()

    def work(item):
        assert item or second_is_done.wait(60)
        second_is_done.set()
        return item

    assert list(side_by_side(work, range(20), threads=2)) == list(range(20))


def test_the_limit_holds_for_decoding_and_changes_no_shot(tmp_path, monkeypatch):
    film = open_film(write_shots(tmp_path / "film.mp4", [100] * 12, size=(64, 36)))
    monkeypatch.setenv("REELMATCH_THREADS", "4")
    expected = detect_shots(film).edges.tolist()
    counts, new_decoder = [], decoder.new_decoder

    def counted(stream, **options):
        counts.append(options["threads"])
        return new_decoder(stream, **options)

    monkeypatch.setattr(decoder, "new_decoder", counted)
    monkeypatch.setenv("REELMATCH_THREADS", "1")
    assert detect_shots(film).edges.tolist() == expected
    list(read_frames(film, [5]))
    assert set(counts) == {1}


@pytest.mark.parametrize("value", ["0", "-1", "two"])
def test_a_bad_limit_is_named(monkeypatch, value):
    monkeypatch.setenv("REELMATCH_THREADS", value)
    with pytest.raises(ReelmatchError, match="REELMATCH_THREADS"):
        num_threads()
