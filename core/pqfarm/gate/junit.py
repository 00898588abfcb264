"""The gate's report as JUnit XML: a test case for each implementation on each target."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pqfarm.gate import wording
from pqfarm.gate.judging import GateReport, Judgement
from pqfarm.model.results import Verdict

_TAGS = {Verdict.FAIL: "failure", Verdict.ERROR: "error", Verdict.SKIP: "skipped"}


def junit(report: GateReport) -> str:
    verdicts = [one.outcome.verdict for one in report.judgements]
    counts = {
        "name": "pqfarm gate",
        "tests": str(len(verdicts)),
        "failures": str(verdicts.count(Verdict.FAIL)),
        "errors": str(verdicts.count(Verdict.ERROR)),
    }
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, skipped=str(verdicts.count(Verdict.SKIP)))
    suite.extend(_case(judgement) for judgement in report.judgements)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(judgement: Judgement) -> Element:
    name = _legal(f"{judgement.scheme}/{judgement.implementation}")
    case = Element("testcase", classname=judgement.target, name=name)
    if tag := _TAGS.get(judgement.outcome.verdict):
        regressions = [wording.sentence(one) for one in judgement.changes if one.regression]
        causes = _legal("\n".join([*regressions, *wording.notes(judgement)]))
        message = causes.partition("\n")[0] or judgement.outcome
        SubElement(case, tag, message=message, type=judgement.outcome).text = causes
    if judgement.changes:
        rows = ("\t".join(wording.cells(change)).rstrip() for change in judgement.changes)
        SubElement(case, "system-out").text = "\n".join(rows)
    return case


def _legal(text: str) -> str:
    """XML has no way to write most control characters."""
    return "".join(char if char.isprintable() or char in "\n\t" else "?" for char in text)
