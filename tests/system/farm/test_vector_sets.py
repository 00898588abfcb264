import json

import pytest

from tests.support.runs import HOST
from tests.support.shared_data import shared_file


@pytest.mark.slow
def test_an_admins_vectors_reach_the_worker_and_the_job_page(farm):
    file, seed = shared_file("data/vectors/acvp/ML-KEM-keyGen-FIPS203"), "5e" * 16
    for more in ([file], ["--seed", seed]):
        added = farm.pqfarm("vectors", "add", "ml-kem-512", *more)
        assert added.returncode == 0, added.stderr
    names = [
        one["name"] for one in json.loads(farm.pqfarm("vectors", "list", "--json").stdout)["sets"]
    ]
    assert names == ["ml-kem-keygen-fips203", "seeds"]

    (job,) = farm.submit("ml-kem-512/ref", "--target", HOST, "--quick")
    result = farm.result(job)
    assert [farm.pqfarm("vectors", "remove", "ml-kem-512", one).returncode for one in names] == [
        0,
        0,
    ]
    assert result.verdict == "pass"
    assert [(report.name, report.ran) for report in result.vectors] == [
        (names[0], 25),
        ("seeds", 1),
    ]
    assert names[0] in farm.get(f"/jobs/{job}").text
