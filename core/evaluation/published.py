"""The published results of Zangerle et al., OpenSym 2016, on the dump of 2015-10-26."""

ITEMS = 10_000
MEASURES = ("precision@7", "recall@7", "f1@7", "mrr@7", "reconstruction@7")
TABLE_2 = {
    "WD_context": (0.2849, 0.8152, 0.4223, 1.17, 0.9042),
    "WD": (0.2797, 0.7971, 0.4141, 1.16, 0.8887),
    "AN_context": (0.2678, 0.7644, 0.3966, 1.10, 0.8667),
    "AN": (0.2620, 0.7469, 0.3879, 1.09, 0.8498),
    "SN_context_classified": (0.2589, 0.7451, 0.3843, 1.08, 0.8529),
    "SN_classified": (0.2460, 0.7071, 0.3650, 1.04, 0.8143),
    "SN_context": (0.2352, 0.6854, 0.3502, 0.99, 0.8060),
    "SN": (0.1859, 0.5742, 0.2809, 0.86, 0.7239),
}
