"""Markdown, as it is shown."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reelmatch.script.documents import Heading, read_document
from reelmatch.script.draft import Draft
from reelmatch.script.limits import MAX_PROSE_ROWS, check_count
from reelmatch.script.sentences import join_rows
from reelmatch.script.tables import Table
from reelmatch.script.wrapping import Block, blocks_of

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++(?:---|\.\.\.)\n")
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)
_CHECKBOX = re.compile(r"^\[[ xX]\] ")


def read_markdown(text: str, column: str | None) -> Draft:
    check_count(sum(map(len, blocks_of(text))), MAX_PROSE_ROWS, "rows")
    # Angle brackets and indented rows are the writer's text, not HTML and code.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("code")
    parts: list[Heading | Block] = []
    tables: list[Table] = []
    tokens = parser.parse(_COMMENT.sub("", _FRONT_MATTER.sub("", text)))
    in_new_item = False
    for before, token in pairwise([Token("start", "", 0), *tokens]):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append([])
        elif token.type == "list_item_open":
            in_new_item = True
        elif token.type == "fence":
            parts += blocks_of(token.content)
        elif token.type == "inline":
            shown = _shown(token)
            if before.type == "heading_open":
                parts.append(Heading(int(before.tag[1]), shown))
            elif before.type != "paragraph_open":
                tables[-1][-1].append(shown)
            elif in_new_item:
                parts += blocks_of("• " + _CHECKBOX.sub("", join_rows(shown.split("\n"))))
            else:
                parts += blocks_of(shown)
            in_new_item = False
    return read_document(parts, tables, column)


def _shown(inline: Token) -> str:
    """The words without emphasis, addresses and pictures, and without what is struck out."""
    parts, struck = [], 0
    for token in inline.children or []:
        if token.tag == "s":
            struck += token.nesting
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif token.type in ("text", "code_inline") and not struck:
            parts.append(token.content)
    return "".join(parts)
