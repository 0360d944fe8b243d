"""Years of birth, from dates as wikis, exports and spreadsheets write them."""

import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.editing.births import DATE
from propsuggest.store.readers.parsed import SCHEMAS

_DAYS = r'^"?(?P<days>[1-6][0-9]{4}|[3-9][0-9]{3}|2[2-9][0-9]{2})(?:\.0)?(?:$|")'
"""A spreadsheet's count of days since 1900, where it is too high for a year."""
_DAYS_TO_1970 = 25_569


def years_of(values: pa.Array, rows: Bools) -> pa.Array:
    """The year of each of these rows, and null for all else."""
    dates = values.filter(rows).dictionary_encode()
    parts = pc.extract_regex(dates.dictionary, DATE).flatten()
    year = pc.binary_join_element_wise(*(part.cast(pa.string()) for part in parts), "")
    days = pc.struct_field(pc.extract_regex(dates.dictionary, _DAYS), 0).cast(pa.string()).cast(pa.int32())
    counted = pc.year(pc.subtract(days, pa.scalar(_DAYS_TO_1970, pa.int32())).cast(pa.date32()))
    found = pc.coalesce(counted, year.cast(pa.int64())).take(dates.indices)
    return pc.replace_with_mask(pa.nulls(len(rows), pa.int64()), rows, found)


def birth_table(items: Ints, values: pa.Array, rows: Bools) -> pa.Table:
    """The details that these rows of dates give. A row tells nothing of its item's history."""
    years = years_of(values.filter(rows), rows[rows])
    table = pa.table([items[rows], pa.nulls(len(years), pa.binary()), years], schema=SCHEMAS["details"])
    return table.filter(years.is_valid())
