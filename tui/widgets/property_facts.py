"""What a property is, in a few lines."""

from textual.content import Content

from propsuggest.store.api import Store
from propsuggest.tui.text import MUTED, counted, percent, plain
from propsuggest.tui.widgets.ranker_columns import IDENTIFIER

_DATATYPES = {
    "wikibase-item": "Its value is another item.",
    "external-id": f"{IDENTIFIER} An identifier in an outside database.",
    "time": "Its value is a date.",
    "quantity": "Its value is a number.",
    "string": "Its value is text.",
    "monolingualtext": "Its value is text in one language.",
    "commonsMedia": "Its value is a file on Wikimedia Commons.",
    "globe-coordinate": "Its value is a place on a globe.",
    "url": "Its value is a web address.",
}


def property_facts(store: Store, prop: int) -> list[Content]:
    corpus, entity = store.corpus, store.names.entity(f"P{prop}")
    count = int(corpus.properties.counts[corpus.properties.column[prop]])
    share = f" ({percent(count / corpus.size)})" if store.summary.items else ""
    facts = [
        plain("It may have been deleted from Wikidata." if entity.possibly_deleted else "", "$warning"),
        plain(entity.description),
        plain(_DATATYPES.get(entity.datatype, entity.datatype and f"Its datatype is {entity.datatype}.")),
        plain(f"Used on {'about ' * (prop in corpus.estimated)}{counted(count, 'item')}{share}."),
        plain(f"Also called {', '.join(entity.aliases[:6])}." if entity.aliases else "", MUTED),
    ]
    return [fact for fact in facts if fact]
