"""JUnit XML: a suite for each file and a test for each claim."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from checks.output import text
from checks.output.terminal import printable
from checks.results import Entry, Result

_ELEMENTS = {"refuted": "failure", "undecided": "error", "missing": "error"}


def _counts(entries: Iterable[Entry]) -> dict[str, str]:
    kinds = [_ELEMENTS.get(entry.verdict) for entry in entries]
    return {"tests": str(len(kinds)), "failures": str(kinds.count("failure")), "errors": str(kinds.count("error"))}


def _add_case(suite: Element, entry: Entry) -> None:
    name = suite.attrib["name"]
    case = SubElement(suite, "testcase", name=printable(entry.id), classname=name, file=name, line=str(entry.line))
    body = SubElement(case, _ELEMENTS.get(entry.verdict, "system-out"))
    body.text = text.joined(text.diagnostic(entry))
    if entry.verdict in _ELEMENTS:
        body.attrib |= {"type": entry.verdict, "message": printable(entry.message or entry.method)}


def render(result: Result) -> str:
    """XML cannot hold most control characters even as references, so all text goes through `printable`."""
    root = Element("testsuites", _counts(result.claims), name="lemmacheck")
    for file in dict.fromkeys(item.file for items in (result.claims, result.findings) for item in items):
        entries = [entry for entry in result.claims if entry.file == file]
        suite = SubElement(root, "testsuite", _counts(entries), name=printable(file) or "claim")
        for entry in entries:
            _add_case(suite, entry)
        if findings := [finding for finding in result.findings if finding.file == file]:
            SubElement(suite, "system-out").text = text.joined(text.findings(findings))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="us-ascii").decode()}\n'
