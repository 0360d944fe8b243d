-- Properties and items are their numbers: P31 is 31 and Q5 is 5. A value of 0 means the plain property.

-- Derived: a build writes these. --

-- One row, 'summary', whose value is JSON.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Every property that an item uses and every class, with the number of items that have it.
CREATE TABLE antecedents (
    property INTEGER NOT NULL,
    value INTEGER NOT NULL,
    support INTEGER NOT NULL,
    estimated INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (value, property)
) WITHOUT ROWID;

-- The number of items with both the antecedent and the consequent, which is another property.
CREATE TABLE rules (
    property INTEGER NOT NULL,
    value INTEGER NOT NULL,
    consequent INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (property, value, consequent)
) WITHOUT ROWID;

-- The rows of an imported wbs_propertypairs file as they came, with those for qualifiers and references.
CREATE TABLE property_pairs (
    pid1 INTEGER NOT NULL,
    qid1 INTEGER,
    pid2 INTEGER NOT NULL,
    count INTEGER NOT NULL,
    probability REAL NOT NULL,
    context TEXT NOT NULL
);

-- The distinct sets of properties and classes, many to a row, as raw little-endian arrays. `sizes` (int32)
-- cuts `members` (int32) into sets, and `counts` (int64) says how many items have each. A member is the
-- position of its term among all antecedents in the order (value, property); members ascend within a set.
CREATE TABLE set_chunks (
    chunk INTEGER PRIMARY KEY,
    sizes BLOB NOT NULL,
    members BLOB NOT NULL,
    counts BLOB NOT NULL
);

-- A uniform sample of whole items. `terms` is ascending little-endian int64, value * 2^29 + property: every
-- property, and every value that is an item.
CREATE TABLE sample (id INTEGER PRIMARY KEY, label TEXT, terms BLOB NOT NULL);

-- The properties of a sampled item in the order in which editors added them, as little-endian int32.
CREATE TABLE sample_histories (id INTEGER PRIMARY KEY, properties BLOB NOT NULL);

-- The year of a sampled item's date of birth.
CREATE TABLE sample_births (id INTEGER PRIMARY KEY, year INTEGER NOT NULL);

-- Those of a sampled item's statements that have a qualifier, a unit or a reference, as little-endian int64. Each
-- is its term, and then minus (4 * a number + its tag) for each of these: 0 a qualifier's property, 1 the unit's
-- item, 2 the first property of a reference, 3 another property of that reference.
CREATE TABLE sample_statements (id INTEGER PRIMARY KEY, statements BLOB NOT NULL);

-- Of the `support` statements of a property that have any qualifier, or any reference, `count` have this one.
CREATE TABLE statement_rules (
    context TEXT NOT NULL,
    property INTEGER NOT NULL,
    consequent INTEGER NOT NULL,
    count INTEGER NOT NULL,
    support INTEGER NOT NULL,
    PRIMARY KEY (context, property, consequent)
) WITHOUT ROWID;

-- What a property's entity says of its use. `parameters` is JSON.
CREATE TABLE property_constraints (property INTEGER NOT NULL, kind INTEGER NOT NULL, parameters TEXT NOT NULL);

-- `id` is text here: 'P31' or 'Q5'. Aliases are separated by a vertical bar.
CREATE TABLE labels (
    id TEXT PRIMARY KEY,
    label TEXT,
    description TEXT,
    aliases TEXT,
    datatype TEXT,
    possibly_deleted INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- What a user can type, commonest first: every antecedent, the other values in the sample (their counts
-- scaled to the corpus), and labelled properties that no item uses (count 0).
CREATE TABLE terms (
    rank INTEGER PRIMARY KEY,
    property INTEGER NOT NULL,
    value INTEGER NOT NULL,
    count INTEGER NOT NULL
);

-- The words of each term's id, label and aliases, by rank. `scope` is 'P' for a property, or the id of the
-- property whose value this is.
CREATE VIRTUAL TABLE term_search USING fts5(scope, words, content='', prefix='1 2 3', columnsize=0);

-- The words of each sampled item's label, by id.
CREATE VIRTUAL TABLE item_search USING fts5(words, content='', prefix='1 2', columnsize=0);

CREATE VIEW named_rules AS
SELECT
    'P' || rules.property || iif(rules.value, '=Q' || rules.value, '') AS antecedent,
    (SELECT label FROM labels WHERE id = iif(rules.value, 'Q' || rules.value, 'P' || rules.property))
        AS antecedent_label,
    'P' || consequent AS consequent,
    (SELECT label FROM labels WHERE id = 'P' || consequent) AS consequent_label,
    count,
    1.0 * count / support AS confidence
FROM rules JOIN antecedents USING (property, value);

-- Cached: dropped by a rebuild. --

-- `arrays` is an .npz file, never a pickle. `held_out` counts the items that the model did not learn from.
CREATE TABLE models (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    ranker TEXT NOT NULL,
    held_out INTEGER NOT NULL,
    fit_seconds REAL NOT NULL,
    arrays BLOB NOT NULL
);

-- The user's: a rebuild carries these over. --

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    created TEXT NOT NULL,
    kind TEXT NOT NULL,
    cases INTEGER NOT NULL,
    settings TEXT NOT NULL,
    measures TEXT NOT NULL,
    headline TEXT NOT NULL,
    case_arrays BLOB NOT NULL
);

-- `case_arrays` and `part_arrays` are compressed .npz files, with one entry of each array a case.
CREATE TABLE run_systems (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    system TEXT NOT NULL,
    details TEXT NOT NULL,
    part_arrays BLOB NOT NULL,
    PRIMARY KEY (run, position)
);

CREATE TABLE run_figures (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    system TEXT NOT NULL,
    measure TEXT NOT NULL,
    value REAL,
    PRIMARY KEY (run, system, measure)
);

-- `item` is the item's id, or its terms if it has none. `rankers` is a JSON list of those that offered the
-- property.
CREATE TABLE judgements (
    judge TEXT NOT NULL,
    item TEXT NOT NULL,
    property TEXT NOT NULL,
    useful INTEGER NOT NULL,
    rankers TEXT NOT NULL,
    created TEXT NOT NULL,
    PRIMARY KEY (judge, item, property)
);
