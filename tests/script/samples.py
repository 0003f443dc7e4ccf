"""Small scripts in every format, written by other libraries where the format is binary."""

import io

import docx
import openpyxl
from reportlab.pdfgen.canvas import Canvas

from reelmatch.script.read import read_script

SENTENCES = [
    "Élise opens the door of the café, then enters.",
    "Mr. Smith pours 3.5 litres of milk into a jug and hands it to Dr. Roy.",
    "“Stop! Wait,” she says.",
    "A dog runs across the yard towards Agent 327.",
    "The door closes behind them.",
]

FOUNTAIN = """Title: **Café**
Author: Nobody

FADE IN:

# Act one
= She arrives.

INT. CAFÉ - DAY #1#

Élise *enters*. [[Too slow?]]She sits.

ÉLISE (V.O.)
(softly)
Bonjour. It's me.

/* BOB
Never said. */

BOB ^
Hello!

CUT TO:

.THE YARD

!A DOG
barks.

@McCLANE
Down, boy.

> BURN TO WHITE.
"""

SCREENPLAY = [
    ("heading", None, "INT. CAFÉ - DAY"),
    ("action", None, "Élise enters."),
    ("action", None, "She sits."),
    ("dialogue", "ÉLISE", "Bonjour. It's me."),
    ("dialogue", "BOB", "Hello!"),
]

STYLED = [
    ("Scene Heading", "INT. CAFÉ - DAY"),
    ("Action", "Élise enters. She sits."),
    ("Character", "ÉLISE (V.O.)"),
    ("Parenthetical", "(softly)"),
    ("Dialogue", "Bonjour. It's me."),
    ("Character", "BOB (CONT'D)"),
    ("Dialogue", "Hello!"),
    ("Transition", "CUT TO:"),
]

FDX = "<FinalDraft><Content>{}</Content></FinalDraft>".format(
    "".join(
        f'<Paragraph Type="{style}"><ScriptNote><Paragraph><Text>A note</Text></Paragraph></ScriptNote>'
        f"<Text>{text[:3]}</Text><Text>{text[3:]}</Text></Paragraph>"
        for style, text in STYLED
    )
)

SRT = """1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>Élise opens the door,</i>
then enters.

2
00:00:03,000 --> 00:00:04,040 X1:40
2 < 3 & dogs run.
"""

VTT = """WEBVTT - a title

STYLE
::cue { color: red }

NOTE not a line

first
00:01.000 --> 00:02.500 align:start
<v Anna><i>Élise opens the door,</i>
then enters.

NOTE
nor this

00:00:03.000 --> 00:00:04.040
2 &lt; 3 &amp; dogs run.
"""

ASS = r"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:03.00,0:00:04.04,Default,,0,0,0,,2 < 3 & dogs run.
Comment: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,Not a line
Dialogue: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,{\p1}m 0 0 l 9 9{\p0}
Dialogue: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,{\i1}Élise opens the door,\Nthen enters.
"""

TTML = """<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter"
 ttp:frameRate="25" ttp:tickRate="1000"><body><div begin="1s">
<p begin="0s" dur="1500ms"><metadata>Not a line</metadata><span>Élise opens
  the door,</span><br/>then enters.</p>
<p begin="2000t" end="00:00:03:01">2 &lt; 3 &amp; dogs run.</p></div></body></tt>"""

SHOTS = [
    ["Shot", "Size", "Description", "Notes"],
    [1, "WS", "Élise opens the door, then enters", "Ask for the key first"],
    [2, "CU", "=SUM(A1) on a screen. She frowns", "Needs a second take"],
]

MARKDOWN = (
    "# Café\n\n1. Élise **enters** the [room](http://example.com).\n2. A <b> dog\n   runs. ~~Slowly.~~\n"
)


def read(folder, name, content, **options):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_script(path, **options)


def texts(script):
    return [line.text for line in script.lines]


def parts(script):
    return [(line.kind, line.speaker, line.text) for line in script.lines]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word(paragraphs=(), table=()):
    document = docx.Document()
    for style, text in paragraphs:
        if style and style not in document.styles:
            document.styles.add_style(style, docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
        document.add_paragraph(text, style)
    if table:
        grid = document.add_table(len(table), len(table[0]))
        for row, cells in zip(grid.rows, table, strict=True):
            for cell, text in zip(row.cells, cells, strict=True):
                cell.text = str(text)
    return saved(document)


def excel(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
        for cell in book.active[book.active.max_row]:
            cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    return saved(book)


def pdf(pages, *, font="Courier", watermark=None, **options):
    """Each page is a list of (left in points, row number, text)."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True, pageCompression=0, **options)
    for page in pages:
        canvas.setFont(font, 12)
        canvas.rect(1, 1, 5, 5)
        for left, row, text in page:
            canvas.drawString(left, 760 - 12 * row, text)
        if watermark:
            canvas.rotate(45)
            canvas.drawString(500, 300, watermark)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


SCREENPLAY_PAGES = [
    [(280, 20, "CAFÉ"), (260, 24, "by Nobody")],
    [
        (54, 3, "1"),
        (108, 3, "INT. CAFÉ - DAY"),
        (540, 3, "1"),
        (108, 5, "Élise enters. She"),
        (570, 5, "*"),
        (108, 6, "sits."),
        (250, 8, "ÉLISE (V.O.)"),
        (215, 9, "(softly)"),
        (180, 10, "Bonjour."),
        (250, 11, "(MORE)"),
        (450, 13, "(CONTINUED)"),
    ],
    [
        (530, 0, "2."),
        (108, 2, "CONTINUED:"),
        (250, 4, "ÉLISE (V.O.) (CONT'D)"),
        (180, 5, "It's me."),
        (250, 7, "BOB"),
        (180, 8, "Hello!"),
        (480, 10, "CUT TO:"),
    ],
]
