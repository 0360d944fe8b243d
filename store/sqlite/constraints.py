"""Reading the constraints that a build kept."""

import msgspec

from propsuggest.core.editing.constraints import Constraints, Parameters
from propsuggest.store.sqlite.connection import Built, damaged

_PARAMETERS = msgspec.json.Decoder(dict[str, list[str]])


def stored_constraints(built: Built) -> Constraints:
    """None on another Wikibase, which has its own ids for their kinds."""

    def read(kind: int) -> list[tuple[int, Parameters]]:
        query = "SELECT property, parameters FROM property_constraints WHERE kind = ?"
        with built.reading() as connection:
            rows = connection.execute(query, (int(kind),)).fetchall()
        try:
            return [(int(prop), _PARAMETERS.decode(parameters)) for prop, parameters in rows]
        except (ValueError, TypeError) as error:
            raise damaged(built.path) from error

    return Constraints(read) if built.summary.constrained and built.summary.wikidata else Constraints()
