"""A real scheduler and real worker processes, on loopback."""

import datetime
import os
import socket
import subprocess
import sys

import psutil
import pytest

import reelmatch
from benchmarks.cluster import contents, killing_one, local_cluster
from reelmatch.demo_reel.reel import write_reel
from reelmatch.errors import FilmError, ReelmatchError
from reelmatch.jobs import cluster
from reelmatch.library.store import Library
from tests.whole_library.photo_films import write_photos


def write_certificate(path):
    """One that signs itself, with its key."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=cluster")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(private + certificate.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """A client of a cluster with TLS and two workers, and the options that reach it."""
    certificate = write_certificate(tmp_path_factory.mktemp("tls") / "cluster.pem")
    with local_cluster(2, certificate=certificate) as client:
        yield client, {"cluster": client.scheduler.address, "tls_ca": certificate, "tls_cert": certificate}


def test_the_library_equals_a_local_runs_also_when_a_worker_is_killed(indexed, running, tmp_path):
    (client, options), films = running, indexed[0]
    reelmatch.index(films, library=tmp_path / "local")
    expected = contents(tmp_path / "local")
    assert len(reelmatch.index(films, library=tmp_path / "whole", **options).new) == 2
    assert contents(tmp_path / "whole") == expected
    with killing_one(client) as lost:
        reelmatch.index(films, library=tmp_path / "killed", **options)
    assert lost and len(client.nthreads()) == 1
    assert contents(tmp_path / "killed") == expected


def test_workers_find_the_cut_points_that_a_local_run_finds(running, tmp_path, monkeypatch):
    write_reel(film := tmp_path / "reel.mp4")
    reelmatch.index(film, library=tmp_path / "local")
    assert "cut" in reelmatch.library_size(library=tmp_path / "local")
    monkeypatch.setattr("reelmatch.media.frames.decode_frames", None)
    reelmatch.index(film, library=tmp_path / "remote", **running[1])
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")


def test_the_client_encodes_nothing_and_names_bad_files(running, tmp_path, monkeypatch, caplog):
    from reelmatch.models import pictures

    monkeypatch.setattr(pictures, "picture_encoder", None)
    film = write_photos(tmp_path / "films" / "film.mp4", "cat")
    film.with_name("broken.mp4").write_text("no video")
    done = reelmatch.index(film.parent, **running[1])
    assert (done.new, list(done.skipped)) == ((film,), [film.with_name("broken.mp4")])
    assert "broken.mp4" in caplog.text


def test_a_worker_with_another_file_or_version_is_refused(running, tmp_path, monkeypatch):
    film = write_photos(tmp_path / "film.mp4", "cat")
    with monkeypatch.context() as patch, pytest.raises(FilmError, match="does not see the same file"):
        patch.setattr(cluster, "_mark_of", lambda file: (1, 1))
        reelmatch.index(film, **running[1])
    monkeypatch.setattr(reelmatch, "__version__", "99")
    with pytest.raises(ReelmatchError, match="another version"):
        reelmatch.index(film, **running[1])
    assert reelmatch.list_films(library=Library()) == []


def test_a_stranger_is_refused_in_one_line(indexed, running, tmp_path, command):
    options, stranger = running[1], write_certificate(tmp_path / "stranger.pem")
    done = command(
        "index", indexed[0], "--cluster", options["cluster"], "--tls-ca", stranger, "--tls-cert", stranger
    )
    assert done.returncode and "certificates" in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_lost_scheduler_is_one_line(indexed):
    with local_cluster(0) as client:
        command = [
            sys.executable,
            "-m",
            "reelmatch",
            "index",
            indexed[0],
            "--cluster",
            client.scheduler.address,
        ]
        scheduler = psutil.Process(client.run_on_scheduler(os.getpid))
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            waiting = run.stderr.readline()
            client.close()
            scheduler.kill()
            said = [line for line in run.stderr if line != waiting]  # It repeats that it is waiting.
    assert "no workers" in waiting and run.returncode
    assert len(said) == 1 and "Lost the scheduler" in said[0], "".join(said)


def test_bad_addresses_are_refused(indexed, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{closed.getsockname()[1]}"
        for options, cause in [
            ({"cluster": ""}, "give tls://"),
            ({"cluster": f"tcp://{place}"}, "does not answer"),
            ({"cluster": f"tls://{place}"}, "needs --tls-ca"),
            ({"cluster": f"tcp://{place}", "tls_ca": __file__}, "would not use them"),
            ({"tls_ca": __file__}, "go with --cluster"),
        ]:
            with pytest.raises(ReelmatchError, match=cause):
                reelmatch.index(indexed[0], **options)
