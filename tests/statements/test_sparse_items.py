import random

from statement_data import built, item, statement

COMMON, RARE = 70, 71


def test_a_bare_class_is_not_taken_for_the_items_with_fewest_statements(tmp_path):
    draw, members = random.Random(0), []
    for number in range(1000, 1600):
        rare = number % 5 == 0
        claims = {
            prop: [statement(prop + draw.randrange(3))] for prop in range(100, 180 if rare else 260, 10)
        }
        members.append(
            item(number, {31: [statement(5)], 21: [statement(RARE if rare else COMMON)], **claims})
        )
    best = built(tmp_path, members).complete("value", "P21", ["P31=Q5"])["context"][0]
    assert best.id == f"Q{COMMON}" and 0.65 < best.score < 0.95
