"""The automatic numbers of sections, theorems and equations, and the labels that refer to them."""

import re
from collections import Counter

# A tag or a name is repeated at each reference to it.
MAX_NAME = 100
NAMES = "Theorem Lemma Proposition Corollary Conjecture Definition Example Exercise Remark Assumption Solution Proof"
# What environments and Quarto's prefixes are called when the document does not say.
THEOREMS = {name.lower(): name for name in NAMES.split()} | {
    "thm": "Theorem",
    "lem": "Lemma",
    "prp": "Proposition",
    "prop": "Proposition",
    "cor": "Corollary",
    "cnj": "Conjecture",
    "def": "Definition",
    "defn": "Definition",
    "exm": "Example",
    "exr": "Exercise",
    "rem": "Remark",
}
ROW_MARK = re.compile(r"\\\\|\\(begin|end)\b|\\(nonumber|notag)\b|\\(label|tag)\*?\s*+\{([^{}]*+)\}")
NUMBERED = re.compile(r"\\begin\s*\{(?:(equation|multline|dmath)|align|alignat|flalign|gather|(?:IEEE)?eqnarray)\}")


class Numbering:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.within = {"subsection": "section", "subsubsection": "subsection"}
        self.lettered = ""
        # A kind such as "Theorem" and a number: of each label, and of what a label would name now.
        self.labels: dict[str, tuple[str, str]] = {}
        self.current = ("", "")
        self._clock = 0
        self._stepped: dict[str, int] = {}

    def step(self, counter: str, kind: str) -> str:
        chain = [counter]
        while chain[-1] in self.within and len(chain) < 6:
            chain.append(self.within[chain[-1]])
        values, latest = [], 0
        for name in reversed(chain):
            # A counter starts again once any counter above it has moved.
            if self._stepped.get(name, 0) < latest:
                self.set(name, 0)
            latest = max(latest, self._stepped.get(name, 0))
            if name == counter:
                self.set(name, self.counts[name] + 1)
            count = self.counts[name]
            values.append(chr(ord("A") + (count - 1) % 26) if name == self.lettered else str(count))
        self.current = kind, ".".join(values)
        return self.current[1]

    def set(self, counter: str, value: int) -> None:
        self._clock += 1
        self.counts[counter], self._stepped[counter] = value, self._clock

    def equations(self, display: str) -> None:
        """Number the rows of a display, and record their labels."""
        environment = NUMBERED.match(display)
        outer, depth, numbered, tag = self.current, 0, bool(environment), ""
        labels: list[str] = []
        for mark in [*ROW_MARK.finditer(display), None]:
            if mark is None or (mark[0] == "\\\\" and depth == 1 and not (environment and environment[1])):
                number = tag or (self.step("equation", "Equation") if numbered else "??")
                self.labels |= dict.fromkeys(labels, ("Equation", number))
                numbered, tag, labels = bool(environment), "", []
            elif mark[1]:
                depth += 1 if mark[1] == "begin" else -1
            elif mark[2]:
                numbered = False
            elif mark[3] == "tag":
                tag = mark[4][:MAX_NAME]
            elif mark[3]:
                labels.append(mark[4].strip())
        self.current = outer
