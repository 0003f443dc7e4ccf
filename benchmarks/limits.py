"""Input past each main limit, refused by the command under a cap on memory and time.

python -m benchmarks.limits
"""

import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from benchmarks.process import REELMATCH, print_table, run
from reelmatch.media.probe import MAX_HOURS, MAX_SIDE
from reelmatch.script.limits import MAX_LINES, MAX_PAGES, MEGABYTE

CAP_MEGABYTES = 1024
CAP_SECONDS = 10
SENTENCE = "A dog runs across the yard and past the door."

# Fails unless the command ends as a user's mistake should: status 1, and a line or two that name the limit.
CAPPED = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({CAP_MEGABYTES} << 20,) * 2)
done = subprocess.run(sys.argv[1:], capture_output=True, text=True, timeout={CAP_SECONDS})
refused = done.returncode == 1 and "limit" in done.stderr and len(done.stderr.splitlines()) <= 2
sys.exit(0 if refused else f"Status {{done.returncode}}: {{done.stderr}}")
"""


def cases(folder: Path) -> Iterator[tuple[str, list[object]]]:
    """Each case's name, and the command's arguments."""
    film = write_film(folder / "film.mov", 64, 36)
    yield f"Pictures {MAX_SIDE + 16:,} wide", ["shots", write_film(folder / "wide.mov", MAX_SIDE + 16, 16)]
    yield "Pictures of 9,000 × 9,000", ["shots", write_film(folder / "large.mov", 9000, 9000)]
    long = write_film(folder / "long.mov", 64, 36, seconds=(MAX_HOURS + 1) * 3600)
    yield f"A film of {MAX_HOURS + 1} hours", ["shots", long]

    for name, text in (
        (f"{MAX_LINES + 1:,} lines", f"{SENTENCE}\n" * (MAX_LINES + 1)),
        ("490,000 lines", f"{SENTENCE}\n" * 490_000),
        ("One paragraph of 700,000 sentences", f"{SENTENCE} " * 700_000),
        ("One sentence of 30 million characters", "and on " * (30_000_000 // 7)),
        ("30 million blank rows", "\n" * 30_000_000),
    ):
        (folder / "script.txt").write_text(text)
        yield name, ["align", film, folder / "script.txt"]
    yield "A text file of 4 GB", ["align", film, write_sparse(folder / "huge.txt", 4096)]
    yield f"A PDF of {MAX_PAGES + 1:,} pages", ["align", film, write_pages(folder / "a.pdf", MAX_PAGES + 1)]

    yield (
        "A DOCX that unpacks to 1 GB",
        ["align", film, write_archive(folder / "a.docx", "word/document.xml")],
    )
    yield "An XLSX that unpacks to 1 GB", ["align", film, write_archive(folder / "a.xlsx", "xl/workbook.xml")]
    yield "A PDF that unpacks to 1 GB", ["align", film, write_packed_page(folder / "packed.pdf")]
    yield "A shot list of 4 GB", ["shots", film, "--shot-list", write_sparse(folder / "huge.edl", 4096)]
    Image.new("1", (20_000, 20_000)).save(folder / "query.png")
    yield "A query picture of 20,000 × 20,000", ["search", folder / "query.png", film]


def write_film(path: Path, width: int, height: int, *, seconds: int = 2) -> Path:
    """One black picture, shown each second."""
    with av.open(path, "w") as container:
        stream = container.add_stream("png", rate=1, width=width, height=height, pix_fmt="gray")
        frame = av.VideoFrame.from_ndarray(np.zeros((height, width), np.uint8), "gray")
        [picture] = stream.encode(frame) + stream.encode(None)
        for second in range(seconds):
            packet = av.Packet(bytes(picture))
            packet.stream, packet.time_base, packet.is_keyframe = stream, picture.time_base, True
            packet.pts = packet.dts = second
            container.mux(packet)
    return path


def write_sparse(path: Path, megabytes: int) -> Path:
    with path.open("wb") as file:
        file.truncate(megabytes * MEGABYTE)
    return path


def write_pages(path: Path, count: int) -> Path:
    canvas = Canvas(str(path))
    for _ in range(count):
        canvas.drawString(72, 720, SENTENCE)
        canvas.showPage()
    canvas.save()
    return path


def write_archive(path: Path, member: str) -> Path:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(member, "w") as packed,
    ):
        for _ in range(1024):
            packed.write(b" " * MEGABYTE)
    return path


def write_packed_page(path: Path) -> Path:
    packer = zlib.compressobj(1)
    content = b"".join(packer.compress(b" " * MEGABYTE) for _ in range(1024)) + packer.flush()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R>>",
        b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(content), content),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    path.write_bytes(b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n")
    return path


def rows(folder: Path, failures: list[str]) -> Iterator[list[str]]:
    # OpenBLAS reserves address space for each core, which would make the cap depend on the machine.
    environment = {"REELMATCH_LIBRARY": str(folder / "library"), "OPENBLAS_NUM_THREADS": "1"}
    for name, arguments in cases(folder):
        try:
            used = run([sys.executable, "-S", "-c", CAPPED, *REELMATCH, *arguments], environment)
        except SystemExit as failure:
            failures.append(f"{name}: {str(failure).strip().splitlines()[-1]}")
            continue
        yield [
            name,
            f"`{arguments[0]}`",
            f"{used.seconds:.2f}",
            f"{used.cpu_seconds:.2f}",
            f"{used.peak_mb:.0f}",
        ]


def main() -> None:
    failures: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Refused", "Command", "Seconds", "CPU seconds", "Peak MB"], rows(Path(folder), failures))
    if failures:
        sys.exit("\n".join(["Not refused as they should be:", *failures]))


if __name__ == "__main__":
    main()
