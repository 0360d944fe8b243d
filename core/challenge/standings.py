"""The challenge's standings, and its published results (Di Noia, Cantador and Ostuni 2014, Table 2)."""

from propsuggest.core.challenge.measures import HEADLINE

Figures = dict[str, dict[str, float]]
"""By approach, then measure."""

PUBLISHED: Figures = {
    "SemWex1": {"rmse": 0.93686, "f@5": 0.55396, "f@20": 0.01989, "ild@20": 0.48025},
    "helloWorld": {"rmse": 0.86322, "f@5": 0.57148, "f@20": 0.04816, "ild@20": 0.48460},
    "IDEAL": {"f@5": 0.53312, "f@20": 0.03479, "ild@20": 0.44471},
    "UNIBA": {"rmse": 0.87422, "f@5": 0.57151, "f@20": 0.04813, "ild@20": 0.47169},
    "UIMR-NUIGalway": {"f@20": 0.04129, "ild@20": 0.47603},
    "UniMannheim": {"f@5": 0.56070},
    "VUAgroup": {"f@5": 0.51622},
    "LDOS": {"f@20": 0.03085, "ild@20": 0.45489},
    "UniAndes1": {"rmse": 0.87871},
}

BASELINES = ("popularity", "bias", "random")


def standings(task: int, figures: Figures) -> dict[str, int]:
    """Places, best first, by the mean of the rank positions on the task's measures. Equals share a place.

    Baselines take no place, with any diversifier, since random lists lead on diversity. Nor does IDEAL in
    Task 2, as in 2014.
    """
    unranked = (*BASELINES, "IDEAL") if task == 2 else BASELINES
    ranked = [
        name
        for name in figures
        if name.partition("+")[0] not in unranked and HEADLINE[task][0] in figures[name]
    ]
    sign = 1 if task == 1 else -1
    ranks = [_places({name: sign * figures[name][measure] for name in ranked}) for measure in HEADLINE[task]]
    places = _places({name: sum(rank[name] for rank in ranks) for name in ranked})
    return {name: places[name] for name in sorted(ranked, key=lambda name: (places[name], ranks[0][name]))}


def _places(costs: dict[str, float]) -> dict[str, int]:
    return {name: 1 + sum(other < cost for other in costs.values()) for name, cost in costs.items()}
