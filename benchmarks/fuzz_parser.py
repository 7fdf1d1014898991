"""Fuzz the parser: every input gives a located ReadError, or a tree that survives printing and reading again.

Needs atheris. Run it as `python benchmarks/fuzz_parser.py -max_total_time=600 -max_len=60 CORPUS_FOLDER`.
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["checks"]):
    from checks.errors import ReadError
    from checks.language.notation import BOOLEAN, DENSITY, MATRIX, SET, VECTOR, Type, family, function
    from checks.language.parser import is_relation, parse, readings, split
    from checks.language.printer import latex
    from checks.language.standalone import read_statement
    from checks.language.tokens import canonical
    from checks.language.typecheck import known_type, type_of

NOTATION = {"v": VECTOR, "A": MATRIX, "S": SET, "f": function(), "h": Type("vector", points="x")}
NOTATION |= {r"r_\cdot": family(), r"G_\cdot": family(called=True), r"\|\cdot\|_n": function()}
NOTATION |= {"p": DENSITY, "C": BOOLEAN, "X": Type("real", random=True)}
# Random bytes seldom spell a command, so each byte picks a piece. HYPOTHESIS parts a statement from a hypothesis.
HYPOTHESIS = "##"
PIECES = r"""x y n i j k d e T I P E v A S f h r G X 0 1 2 12 0.5 + - / ^ _ ' ! , : ; = < > ( ) [ ] { } | & * ## ## ##
\\ \| \{ \} \, \quad \le \ge \ne \in \sim \to \subset \cap \cup \setminus \succ \land \lor \neg \implies \forall \exists
\mapsto \mid \cdot \times \otimes \top \ldots \infty \pi \Phi \Gamma \psi \frac \sqrt \binom \choose \sum \prod \sup
\max \min \int \lim \partial \log \exp \sin \det \dim \langle \rangle \lfloor \rfloor \left \right \bar \hat \mathbb
\mathbb{R} \mathbb{N} \mathbb{E} \mathbb{P} \mathbf{1} \mathcal{N} \operatorname{tr} \operatorname{Var} \text{if} @a;
\operatorname{op} \text{and} \text{otherwise} \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \overset ² − α
\sum_{i=1}^n \sum_i \sum_{i<j} \sup_{x>0} \sup_{v\in{S}} \int_0^1 \,dx \lim_{x\to0} \frac{d}{dx} \frac12 x_i x_1 x_n
v_i A_{ij} h(x_i) f(x) (x+y) (x>0) ^2 ^{-1} _+ \|v\| |x| [0,1] +\cdots+ ,\ldots, X\sim\mathcal{N}(0,1) f(x)= x>0
x\in\mathbb{R}^n \mathbb{E}[X] \mathbb{P}(X>x) |_{x=0} \forall{i}: \{x\in{S}:x>0\} p C H N B D O J c \nabla \perp \circ
\arg\min \bigcap \pm \dagger \iint \underset \underbrace \xrightarrow \lesssim \mathrm \mathrm{KL} \mathrm{Gam} \vdots $
\text{$x$} \operatorname* \mathbf \begin{array}{c} \end{array} ^{(t)} _{(1)} _{t+1} (x|y) (x;y) _0^1
^c ^T 1,000 \gamma""".split()  # noqa: SIM905


def examine(data: bytes) -> None:
    raw = data[:1] == b"\xff"
    text = data[1:].decode(errors="replace") if raw else " ".join(PIECES[byte % len(PIECES)] for byte in data)
    statement, *given = text.split(HYPOTHESIS)
    canonical(statement)
    is_relation(statement)
    assert all(0 <= start <= end <= len(statement) for start, end in split(statement))
    with suppress(ReadError):
        read_statement(statement, given)
    for notation in ({}, NOTATION):
        with suppress(ReadError):
            for reading in readings(statement, notation):
                latex(reading, notation)
                known_type(reading, notation)
    try:
        tree = parse(statement, NOTATION)
        type_of(tree, NOTATION)
    except ReadError as error:
        assert 0 <= error.span[0] <= error.span[1] <= len(statement), statement
        return
    if tree.op == "tuple" and any(item.op == "dots" for item in tree.args):
        return  # only in the brackets that it is printed with is such a list filled in
    assert parse(latex(tree, NOTATION), NOTATION) == tree, statement


if __name__ == "__main__":
    atheris.Setup(sys.argv, examine)
    atheris.Fuzz()
