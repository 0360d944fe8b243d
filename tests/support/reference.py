"""The rankers and measures as their definitions read: slow, exact, and sharing no code with the product.

An item is a set of strings such as "P21" and "P31=Q5", with the property of each valued term among them.
"""

from fractions import Fraction
from math import log2
from statistics import mean

EIGHT = {
    # name: (by confidence, classified, rules fired first)
    "SN": (False, False, False),
    "SN_context": (False, False, True),
    "SN_classified": (False, True, False),
    "SN_context_classified": (False, True, True),
    "AN": (True, False, False),
    "AN_context": (True, False, True),
    "WD": (True, True, False),
    "WD_context": (True, True, True),
}


def plain(item):
    return {term for term in item if "=" not in term}


def classes(item, props=("P31", "P279")):
    return {term for term in item if "=" in term and term.split("=")[0] in props}


def having(corpus, *terms):
    return [item for item in corpus if item.issuperset(terms)]


def ordered(corpus, item, keys):
    """(property, key) pairs, best first: ties to the more frequent property, then the lower id."""
    pairs = [(prop, key) for prop, key in keys.items() if prop not in item]
    return sorted(pairs, key=lambda p: (p[1], len(having(corpus, p[0])), -int(p[0][1:])), reverse=True)


def shares(group):
    return {prop: Fraction(len(having(group, prop)), len(group)) for item in group for prop in plain(item)}


def by_rules(name, corpus, item):
    confidence, classified, context = EIGHT[name]
    antecedents = plain(item)
    for term in classes(item) if classified else ():
        if having(corpus, term):
            antecedents = antecedents - {term.split("=")[0]} | {term}
    sums, fired = {}, {}
    for antecedent in antecedents:
        group = having(corpus, antecedent)
        for prop, share in shares(group).items():
            sums[prop] = sums.get(prop, 0) + (share if confidence else share * len(group))
            fired[prop] = fired.get(prop, 0) + 1
    return {prop: (fired[prop] if context else 0, total) for prop, total in sums.items()}


def by_schematree(corpus, item):
    terms = [term for term in plain(item) | classes(item, ["P31"]) if having(corpus, term)]
    whole = shares(having(corpus, *terms))
    if set(whole) - set(terms) or len(terms) < 2:
        return {prop: (0, share) for prop, share in whole.items()}
    terms.sort(key=lambda term: (-len(having(corpus, term)), "=" in term, int(term.split("=")[-1][1:])))
    first, second = shares(having(corpus, *terms[0::2])), shares(having(corpus, *terms[1::2]))
    return {prop: (0, (first.get(prop, 0) + second.get(prop, 0)) / 2) for prop in first | second}


def by_recoin(corpus, item):
    groups = {term: having(corpus, term) for term in classes(item)}
    colleagues = [having(corpus, "P31=Q5", term) for term in classes(item, ["P106"])]
    if (groups.get("P31=Q5") or not any(groups.values())) and any(colleagues):
        groups["P31=Q5"] = [peer for group in colleagues for peer in group]
    pooled = [peer for group in groups.values() for peer in group] or corpus
    return {prop: (0, share) for prop, share in shares(pooled).items()}


def ranking(name, corpus, item):
    if name == "popularity" or not item:
        keys = {prop: (0, share) for prop, share in shares(corpus).items()}
    elif name in EIGHT:
        keys = by_rules(name, corpus, item)
    else:
        keys = {"SchemaTree": by_schematree, "Recoin": by_recoin}[name](corpus, item)
    return ordered(corpus, item, keys)


def ndcg(ranks, relevant, k=10):
    best = sum(1 / log2(rank + 2) for rank in range(min(relevant, k)))
    return sum(1 / log2(rank + 1) for rank in ranks if rank <= k) / best


def reconstruct(name, corpus, whole, shown, k):
    """One item's measures, from a run of its own for this k."""
    hidden = plain(whole) - set(shown)
    at_start, steps = len(hidden), []
    while hidden:
        visible = {term for term in whole if term.split("=")[0] not in hidden}
        listed = [prop for prop, _ in ranking(name, corpus, visible)[:k]]
        ranks = [rank for rank, prop in enumerate(listed, 1) if prop in hidden]
        steps.append(
            {
                "precision": len(ranks) / len(listed) if listed else 0,
                "recall": len(ranks) / min(len(hidden), k),
                "mrr": sum(1 / rank for rank in ranks),
                "first_hit_mrr": 1 / ranks[0] if ranks else 0,
                "ndcg": ndcg(ranks, len(hidden), k),
            }
        )
        if not ranks:
            break
        hidden.remove(listed[ranks[0] - 1])
    means = {measure: mean(step[measure] for step in steps) for measure in steps[0]}
    return means | {"reconstruction": 1 - len(hidden) / at_start}


def reconstruction_measures(name, corpus, cases, k):
    results = [reconstruct(name, corpus, whole, shown, k) for whole, shown in cases]
    means = {measure: mean(result[measure] for result in results) for measure in results[0]}
    precision, recall = means["precision"], means["recall"]
    means["f1"] = 2 * precision * recall / (precision + recall) if recall else 0
    return {f"{measure}@{k}": value for measure, value in means.items()}


def leave_one_out_measures(name, corpus, cases):
    ranks = []
    for whole, shown in cases:
        (hidden,) = plain(whole) - set(shown)
        listed = [prop for prop, _ in ranking(name, corpus, shown)]
        ranks.append(listed.index(hidden) + 1 if hidden in listed else 500)
    hits = {f"hit@{k}": mean(rank <= k for rank in ranks) for k in range(1, 11)}
    hits["ndcg@10"] = mean(ndcg([rank], 1) for rank in ranks)
    return hits | {"mean_rank": mean(ranks), "mrr@10": mean(1 / rank if rank <= 10 else 0 for rank in ranks)}
