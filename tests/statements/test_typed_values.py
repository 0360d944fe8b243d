import pytest
from statement_data import FOOT, built, entities

from propsuggest.core.errors import UsageError
from propsuggest.store.experiments.statement_steps import Step


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    typed = [
        {"id": prop, "datatype": datatype, "labels": {"en": {"value": label}}}
        for prop, datatype, label in [("P2048", "quantity", "height"), ("P856", "url", "website")]
    ]
    others = [each for each in entities() if each["id"] != "P2048"]
    return built(tmp_path_factory.mktemp("typed"), [*others, *typed])


@pytest.mark.parametrize(("text", "prop"), [("height=1.80", 2048), ("P856=https://example.org/?a=b", 856)])
def test_a_value_that_is_no_item_leaves_the_property(store, text, prop):
    assert store.names.resolve(text) == prop


def test_an_amount_is_not_taken_for_a_unit(store):
    step = Step.first(store, (), 1, 2048)
    assert step.read("foot").unit == FOOT
    with pytest.raises(UsageError, match="unit comes before the amount"):
        step.read("1.80")
