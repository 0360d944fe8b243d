"""A wiki's pages, and its items by `wbgetentities`."""

from collections.abc import Iterator, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode, urlsplit

import msgspec

from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.text import printable
from propsuggest.store.lookup.items import StoredItem

if TYPE_CHECKING:
    from propsuggest.store.readers.parsed import Parsed

WIKIDATA = "https://www.wikidata.org"
IDS_A_REQUEST = 50
"""The API's limit."""
_IN_TURN = Lock()


class _Reply(msgspec.Struct):
    entities: msgspec.Raw = msgspec.Raw(b"")
    error: dict[str, Any] | None = None


class Wiki:
    """Making one asks nothing of the network. Requests go one after another, also from several threads."""

    def __init__(self, url: str) -> None:
        """The address of the site, of one of its pages, or of its `api.php`."""
        try:
            parts = urlsplit(url.strip() if "://" in url else f"https://{url.strip()}")
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or parts.username or " " in parts.netloc:
            raise UsageError(f"--wiki takes a wiki's address, such as {WIKIDATA}, with no password.")
        site, path = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
        self.name = parts.netloc
        if path.endswith(("/api.php", "/index.php")):
            self._scripts = site + path.rpartition("/")[0]
        else:
            root = f"{path}/".partition("/wiki/")[0].partition("/entity/")[0].rstrip("/").removesuffix("/w")
            self._scripts = f"{site}{root}/w"

    def page(self, entity_id: str) -> str:
        """A special page finds the entity, whatever the wiki calls its namespace."""
        if self._scripts == f"{WIKIDATA}/w":
            return f"{WIKIDATA}/wiki/{'Property:' * entity_id.startswith('P')}{entity_id}"
        return f"{self._scripts}/index.php?title=Special:EntityPage/{entity_id}"

    def items(self, numbers: Sequence[int], language: str) -> Iterator[dict[int, StoredItem]]:
        """For each request, the items that the wiki has, by the number asked for. Redirects are followed."""
        for start in range(0, len(numbers), IDS_A_REQUEST):
            yield self._ask([f"Q{number}" for number in numbers[start : start + IDS_A_REQUEST]], language)

    def item(self, number: int, language: str) -> StoredItem:
        if item := self._ask([f"Q{number}"], language).get(number):
            return item
        raise UsageError(f"{self.name} has no item Q{number}. Check the id; the item may have been deleted.")

    def labels(self, numbers: Sequence[int], language: str) -> dict[int, str]:
        """Of as many of these items as one request holds."""
        from propsuggest.store.lookup.entities import labels_in

        parsed, _ = self._request([f"Q{number}" for number in numbers[:IDS_A_REQUEST]], language, "labels")
        return {number: label for number, (_, label) in labels_in(parsed).items()} if parsed else {}

    def _ask(self, ids: list[str], language: str) -> dict[int, StoredItem]:
        from propsuggest.store.lookup.entities import items_in

        parsed, redirects = self._request(ids, language, "info|labels|claims")
        found = {item.id: item for item in items_in(parsed)} if parsed else {}
        return {int(each[1:]): item for each in ids if (item := found.get(redirects.get(each, each)))}

    def _request(self, ids: list[str], language: str, parts: str) -> tuple["Parsed | None", dict[str, str]]:
        """The entities, and the redirects that led to some of them."""
        if not ids:
            return None, {}
        from propsuggest.store.readers.entities import parse_entity_document
        from propsuggest.store.readers.parsed import Wanted
        from propsuggest.store.sources.download import fetch

        wanted, api = Wanted(language=language), f"{self._scripts}/api.php"
        asked = {"ids": "|".join(ids), "props": parts, "languages": "|".join(wanted.languages)}
        with _IN_TURN:
            body = fetch(f"{api}?{urlencode({'action': 'wbgetentities', 'format': 'json', **asked})}")
        wrong = InputError(
            f"{api} does not answer as a Wikibase does. Give --wiki the address of its api.php."
        )
        try:
            reply = msgspec.json.decode(body, type=_Reply)
            redirects = {} if reply.error else _redirects(reply.entities)
        except (ValueError, RecursionError) as error:
            raise wrong from error
        if reply.error:
            # An id beyond the wiki's range fails the whole request.
            if reply.error.get("code") == "no-such-entity" and (unknown := reply.error.get("id")) in ids:
                return self._request([each for each in ids if each != unknown], language, parts)
            said = printable(str(reply.error.get("info", reply.error)))[:200]
            raise InputError(f"{api} answered with an error: {said!r}. Check --wiki, or try again later.")
        parsed = parse_entity_document(body, wanted)
        if parsed.first_broken:
            raise wrong
        return parsed, redirects


class _Entity(msgspec.Struct):
    redirects: dict[str, str] = {}


def _redirects(entities: msgspec.Raw) -> dict[str, str]:
    listed = msgspec.json.decode(entities, type=dict[str, _Entity]).values()
    return {each.redirects.get("from", ""): each.redirects.get("to", "") for each in listed}
