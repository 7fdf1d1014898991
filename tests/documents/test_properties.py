from pathlib import Path

from documents.fragments import FRAGMENTS, NAMES, assert_places_are_true
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.documents.read import parse_document
from checks.errors import InputError

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
terms = st.lists(st.sampled_from(["x", "2", r"\alpha", r"\{a\}", "f^*", "b_1", r"\frac{1}{n}"]), min_size=2, max_size=4)
signs = st.sampled_from(["+", "\n- ", " < ", "\n> ", r"\le ", "="])
bodies = st.builds(str.join, signs, terms)
delimiters = st.sampled_from(["$@$", "$$@$$", r"\(@\)", "\\[\n@\n\\]", r"\begin{equation}@\end{equation}"])
fillers = st.sampled_from([" and ", ".\n\nThen ", ",\nso ", r" costs \$5, ", " é "])


@seeded
@given(st.lists(st.sampled_from(FRAGMENTS) | st.characters(exclude_characters="\r\ufeff"), max_size=40).map("".join))
def test_every_input_gives_a_document_or_a_located_error(text):
    for name in NAMES:
        try:
            document = parse_document(text, Path("absent") / name)
        except InputError as error:
            assert str(error).startswith(f"{Path('absent') / name}:")
        else:
            assert_places_are_true(document, text)


@seeded
@given(st.lists(st.tuples(fillers, delimiters, bodies), max_size=6), st.sampled_from(NAMES))
def test_written_formulas_are_read_back(parts, name):
    text = "".join(filler + delimiter.replace("@", body) for filler, delimiter, body in parts)
    document = parse_document(text, Path(name))
    assert [(f.latex, f.source, f.fault) for f in document.formulas()] == [(body, body, "") for *_, body in parts]
    assert_places_are_true(document, text)
    lines = text.split("\n")
    for formula in document.formulas():
        for offset, character in enumerate(formula.latex):
            place = formula.locate(offset)
            assert (lines[place.line - 1] + "\n")[place.column - 1] == character
