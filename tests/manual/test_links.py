import re
from itertools import pairwise

import pytest

from tests.manual.pages import PAGES, ROOT, tokens_of


def links_of(page):
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    targets = [token.attrs.get("href") or token.attrs.get("src") for token in inline]
    return [target for target in targets if target and "://" not in target]


def anchors_of(page):
    headings = [text.content for token, text in pairwise(tokens_of(page)) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    def is_there(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    assert [link for link in links_of(page) if not is_there(link)] == []


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert {page.relative_to(ROOT).as_posix() for page in others} <= set(links_of(readme))
