"""The files of corner cases hold what their script makes, and what their words say."""

import pytest

from pqfarm.catalogue.corners import CornerOrigin, corner_file, read_corners
from pqfarm.model.errors import BadInput
from pqfarm_agents.session.cases import seeded_case
from scripts.corner_cases.craft import craft
from scripts.corner_cases.programs import subjects
from scripts.corner_cases.search import observe


def each(subjects):
    return pytest.mark.parametrize(
        "subject", list(subjects), ids=lambda one: f"{one.entry.scheme.id} {one.variant}"
    )


each_subject = each(subjects())


def stored(subject, origin):
    return read_corners(corner_file(subject.entry, subject.variant, origin))


@each_subject
def test_each_variant_has_its_cases(subject):
    assert not subject.has_probe or stored(subject, CornerOrigin.FOUND).found
    assert stored(subject, CornerOrigin.CRAFTED).crafted


@pytest.mark.slow
@each(one for one in subjects() if one.has_probe)
def test_each_seed_is_on_the_corner_that_it_names(subject):
    found = stored(subject, CornerOrigin.FOUND).found
    cases = [seeded_case(subject.entry.scheme.kind, bytes.fromhex(one.seed)) for one in found]
    for one, (scores, _) in zip(found, observe(subject, cases), strict=True):
        assert one.description in {words.format(score) for words, score in scores.items()}


@pytest.mark.slow
@each_subject
def test_the_crafted_cases_are_those_that_the_script_makes(subject):
    assert stored(subject, CornerOrigin.CRAFTED) == craft(subject)


@pytest.mark.parametrize(
    ("fields", "says"),
    [
        ('key = 1\nsm = "00"', "there is no key 1, for a case"),
        ("key = 0", "verify lacks sm, for a case"),
        ('key = 0\nsm = "00"\nflip = 3', "only an invalid case has a flip"),
        ('key = 0\nsm = "0*3"', "crafted.0.sm"),
    ],
)
def test_a_case_that_cannot_run_is_refused_with_its_cause(tmp_path, fields, says):
    path = tmp_path / "toy.crafted.toml"
    case = f'description = "a case"\noperations = ["verify"]\nseed = "{"1" * 32}"\n{fields}'
    path.write_text(f'[[keys]]\npk = "00*32"\n[[crafted]]\n{case}')
    with pytest.raises(BadInput, match=says):
        read_corners(path)
