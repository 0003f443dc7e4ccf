"""How quickly scripts are read: python -m benchmarks.scripts [--lines N]"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import docx
import openpyxl
from reportlab.pdfgen.canvas import Canvas

from benchmarks.process import print_table, run

READ = """
import sys, reelmatch
sys.exit(len(reelmatch.read_script(sys.argv[1]).lines) != int(sys.argv[2]))
"""


def files(folder: Path, count: int) -> Iterator[tuple[str, Path, int]]:
    """Each case's name, its file, and how many lines it should give."""
    lines = [f"A dog runs across the yard and past door {number}." for number in range(count)]
    for name, suffix, rows, expected in (
        ("Plain text, 50 lines", "txt", lines[:50], len(lines[:50])),
        ("Plain text", "txt", lines, count),
        ("Markdown", "md", [f"- {line}" for line in lines], count),
        ("Fountain", "fountain", [f"ANNA\n{line}\n" for line in lines], count),
        ("SubRip", "srt", [f"1\n00:00:01,000 --> 00:00:02,000\n{line}\n" for line in lines], count),
        ("CSV", "csv", ["Shot,Description", *(f"1,{line}" for line in lines)], count),
    ):
        (folder / f"a.{suffix}").write_text("\n".join(rows))
        yield name, folder / f"a.{suffix}", expected

    document, book, canvas = docx.Document(), openpyxl.Workbook(), Canvas(str(folder / "a.pdf"))
    last = document.add_paragraph()
    for number, line in enumerate(lines):
        last.insert_paragraph_before(line)
        book.active.append([number, line])
        canvas.drawString(72, 780 - 14 * (number % 50), line)
        if number % 50 == 49:
            canvas.showPage()
    document.save(str(folder / "a.docx"))
    book.save(folder / "a.xlsx")
    canvas.save()
    yield from ((suffix.upper(), folder / f"a.{suffix}", count) for suffix in ("docx", "xlsx", "pdf"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=20_000)
    table = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, path, expected in files(Path(scratch), parser.parse_args().lines):
            usage = run([sys.executable, "-c", READ, str(path), str(expected)])
            table.append([name, f"{usage.seconds:.2f}", f"{usage.cpu_seconds:.2f}"])
    print_table(["File", "Seconds, whole process", "CPU seconds"], table)
