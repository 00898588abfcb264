import copy
import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqfarm.model.errors import BadInput
from pqfarm.vectors.files import read_vector_file, read_vectors
from tests.support.shared_data import shared_file

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)

SIGNING = {"signatureInterface": "external", "preHash": "pure"}
# The algorithm and mode, the group's keys, a test's inputs, and its answers.
FORMS = [
    ("ML-KEM", "keyGen", {}, ("d", "z"), ("ek", "dk")),
    ("ML-KEM", "encapDecap", {"function": "encapsulation"}, ("ek", "m"), ("c", "k")),
    ("ML-KEM", "encapDecap", {"function": "decapsulation"}, ("dk", "c"), ("k",)),
    ("ML-DSA", "keyGen", {}, ("seed",), ("pk", "sk")),
    (
        "ML-DSA",
        "sigGen",
        {**SIGNING, "deterministic": False},
        ("sk", "message", "context", "rnd"),
        ("signature",),
    ),
    ("SLH-DSA", "sigVer", SIGNING, ("pk", "message", "context", "signature"), ("testPassed",)),
]
JUNK = st.sampled_from([None, True, 7, 1.5, "", "ABC", "zz", "\ud800", [], [{}], {}, "AB" * 300])


@st.composite
def vector_sets(draw):
    """A file with inputs and answers together, and the names of the answers."""
    algorithm, mode, keys, inputs, answers = draw(st.sampled_from(FORMS))
    octets = st.binary(min_size=1, max_size=8).map(lambda value: value.hex().upper())
    tests = [
        {"tcId": number}
        | {
            name: draw(st.booleans() if name == "testPassed" else octets)
            for name in inputs + answers
        }
        for number in range(1, draw(st.integers(2, 4)))
    ]
    group = {"tgId": 1, "parameterSet": f"{algorithm}-1", **keys, "tests": tests}
    return {"vsId": 1, "algorithm": algorithm, "mode": mode, "testGroups": [group]}, answers


def read(**documents):
    contents = {f"{name}.json": json.dumps(one).encode() for name, one in documents.items()}
    return read_vectors(contents).calls


def cases_of(document):
    return document["testGroups"][0]["tests"]


@seeded
@given(vector_sets())
def test_every_value_of_a_test_reaches_its_call(drawn):
    document, _ = drawn
    (calls,) = read(whole=document).values()
    for test, call in zip(cases_of(document), calls, strict=True):
        values = [*call.inputs.values(), *call.outputs.values()]
        given_values = {k: bytes.fromhex(v) for k, v in test.items() if isinstance(v, str)}
        random = [given_values.pop(name) for name in ("d", "z", "m", "seed", "rnd") if name in test]
        assert sorted(values) == sorted(given_values.values())
        assert call.randomness == b"".join(random)
        assert (call.label, call.valid) == (f"case {test['tcId']}", test.get("testPassed", True))


@seeded
@given(
    drawn=vector_sets(),
    indent=st.sampled_from([None, 2, "\t"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    on_the_wire=st.booleans(),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_a_file_reads_the_same_however_it_was_saved(drawn, indent, encoding, on_the_wire, pack):
    document, saved = drawn[0], copy.deepcopy(drawn[0])
    for test in cases_of(saved):
        test |= {name: value.lower() for name, value in test.items() if isinstance(value, str)}
    saved = [{"acvVersion": "1.0"}, saved] if on_the_wire else saved
    text = json.dumps(saved, indent=indent, sort_keys=True).replace("\n", "\r\n")
    assert read_vectors({"a": pack(text.encode(encoding))}).calls == read(whole=document)


@seeded
@given(vector_sets())
def test_a_prompt_and_its_results_are_joined_by_number(drawn):
    document, answers = drawn
    prompt = copy.deepcopy(document)
    results = [
        {"tcId": test["tcId"]} | {name: test.pop(name) for name in answers}
        for test in reversed(cases_of(prompt))
    ]
    halves = {"prompt": prompt, "results": {"testGroups": [{"tgId": 1, "tests": results}]}}
    assert read(**halves) == read(whole=document)
    with pytest.raises(BadInput, match=r"tgId 1, case 1: .* must lie side by side"):
        read(prompt=prompt)


@settings(seeded, max_examples=200)
@given(vector_sets(), st.data())
def test_a_wrong_value_anywhere_is_never_a_crash(drawn, data):
    document, _ = drawn
    cases = len(cases_of(document))
    place = data.draw(st.sampled_from([document, *document["testGroups"], *cases_of(document)]))
    place[data.draw(st.sampled_from(sorted(place)))] = data.draw(JUNK)
    try:
        calls = read(whole=document)
    except BadInput as error:
        refusal = str(error).encode()
    else:
        assert sum(map(len, calls.values())) == cases
        return
    assert b"whole.json" in refusal


@seeded
@given(vector_sets(), st.data())
def test_broken_json_is_refused_with_its_line(drawn, data):
    lines = json.dumps(drawn[0], indent=1).split("\n")
    number = data.draw(st.integers(0, len(lines) - 1))
    lines[number] += " ?"
    with pytest.raises(BadInput, match=f"line {number + 1}: not valid JSON"):
        read_vectors({"a.json": "\n".join(lines).encode()})


def test_nists_own_file_is_split_by_parameter_set():
    calls = read_vector_file(shared_file("data/vectors/acvp/ML-KEM-keyGen-FIPS203")).calls
    assert {name: len(cases) for name, cases in calls.items()} == {
        "ml-kem-512": 25,
        "ml-kem-768": 25,
        "ml-kem-1024": 25,
    }


def test_another_algorithm_is_named():
    group = {"tgId": 1, "tests": [{"tcId": 1}]}
    with pytest.raises(BadInput, match="tests 'SHA3-256', not one of ML-KEM"):
        read(whole={"algorithm": "SHA3-256", "testGroups": [group]})
