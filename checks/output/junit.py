"""JUnit XML: a suite for each file and a test for each claim."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from checks.output import text
from checks.output.tally import of_kind, standing
from checks.output.terminal import printable
from checks.results import Entry, Finding, Result

_ELEMENTS = {"refuted": "failure", "undecided": "error", "missing": "error"}


def _count(element: Element) -> None:
    kinds = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    element.attrib |= {name: str(len(element.findall(f".//{tag}"))) for name, tag in kinds.items()}


def _add_suspect(suite: Element, finding: Finding, strict: bool) -> None:
    name = suite.attrib["name"]
    where = {"classname": name, "file": name, "line": str(finding.line)}
    case = SubElement(suite, "testcase", where, name=f"suspect-{finding.line}:{finding.column}")
    body = SubElement(case, "error" if strict else "skipped", type="suspect", message=printable(finding.message))
    body.text = text.joined(text.suspects([finding]))


def _add_case(suite: Element, entry: Entry) -> None:
    name = suite.attrib["name"]
    case = SubElement(suite, "testcase", name=printable(entry.id), classname=name, file=name, line=str(entry.line))
    if standing(entry) == "assuming":
        properties = SubElement(case, "properties")
        for hypothesis in entry.assuming:
            SubElement(properties, "property", name="assuming", value=printable(hypothesis))
    body = SubElement(case, _ELEMENTS.get(entry.verdict, "system-out"))
    body.text = text.joined(text.diagnostic(entry))
    if entry.verdict in _ELEMENTS:
        body.attrib |= {"type": entry.verdict, "message": printable(entry.message or entry.method)}


def render(result: Result) -> str:
    """XML cannot hold most control characters even as references, so all text goes through `printable`."""
    root = Element("testsuites", name="lemmacheck")
    for file in dict.fromkeys(item.file for items in (result.claims, result.findings) for item in items):
        entries = [entry for entry in result.claims if entry.file == file]
        suite = SubElement(root, "testsuite", name=printable(file) or "claim")
        for entry in entries:
            _add_case(suite, entry)
        findings = [finding for finding in result.findings if finding.file == file]
        for finding in of_kind(findings, "suspect"):
            _add_suspect(suite, finding, result.strict)
        if remarks := text.joined(text.findings(findings)):
            SubElement(suite, "system-out").text = remarks
        _count(suite)
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="us-ascii").decode()}\n'
