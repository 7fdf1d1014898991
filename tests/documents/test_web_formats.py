"""Markdown, Quarto, plain text and HTML."""

from pathlib import Path

import pytest

from checks.documents.model import Prose
from checks.documents.read import parse_document


def read(text, name="notes.md"):
    return parse_document(text, Path(name))


def formulas(text, name="notes.md"):
    return [("!" if f.fault else "") + " ".join(f.latex.split()) for f in read(text, name).formulas()]


def prose(text, name="notes.md"):
    blocks = read(text, name).blocks
    return ["".join(p.text if isinstance(p, Prose) else "@" for p in block.pieces) for block in blocks]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"A \(a\), \[b\], $c$ and $$d$$.", ["a", "b", "c", "d"]),
        ("$a$$b$ and $ x + y $ and $`p<q`$", ["a", "b", "x + y", "p<q"]),
        (r"Hugo: \\(a\_1 \\{b\\}\\) and \\[c\\]", [r"a_1 \{b\}", "c"]),
        ("$$\na=b\n$$ {#eq-x}\n", ["a=b"]),
        ("$$\n\na=b\n\n$$\n", ["a=b"]),
        ("```math\na=b\n```", ["a=b"]),
        ("\\begin{align}\na&=b\\\\\nc&=d\n\\end{align}", ["a=b", "c=d"]),
        ("$$\\begin{align*}a&=b\\\\[2pt]&<c\\end{align*}$$", ["a=b <c"]),
        (r"$f = 1 \text{ if $x>0$}$ and $g$", [r"f = 1 \text{ if $x>0$}", "g"]),
        (r"$\frac{a}{b$ and $c}$", [r"\frac{a}{b", "c}"]),
        ("$a *b* c_1 d_2$ and $p<q$ or $r>s$", ["a *b* c_1 d_2", "p<q", "r>s"]),
        ("$$a % why\n=b$$ and $p=5%$", ["a =b", "p=5%"]),
        # Money.
        ("It costs $5 and $10.", []),
        ("From $5-$10, $5/$6, US$ 5 or US$ 7, 5$ or 6$, $1,000.50, $2,000.", []),
        ("Pay $5 when $x>0$, or $10 ($y$ days).", ["x>0", "y"]),
        (r"Pay \$5 and \$6 for $2x$ and $2$ and $3\$$.", ["2x", "2", r"3\$"]),
        ("Set $HOME and $PATH, then df$x_1 = 3.", []),
        # Text that is not shown as mathematics.
        ("`$a$` and ``b ` $c$`` and $d$", ["d"]),
        ("A lone ` and $a$.\n\nAnother ` and $b$.", ["a", "b"]),
        ("```{r}\n$a$\n\n<!--\n```\n$b$\n~~~~\n~~~\n$c$\n~~~~\n$d$", ["b", "d"]),
        ("Text\n\n    $a$\n\n    $b$\n\n$c$", ["c"]),
        ("1. Item\n\n    $$a$$\n\n!!! note\n\n    $b$", ["a", "b"]),
        ("<!-- $a$\n\n```\n$$b$$ -->$c$", ["c"]),
        ("---\ntitle: T\nabstract: $a$\n---\n$b$", ["b"]),
        ("---\n$a$\n\n---\n$b$", ["a", "b"]),
        ("[see $a$](http://example.org/$b$) https://example.org/$c$", ["a"]),
        # Wrapped lines.
        ("so $a\n+ b\n- c\n> 0$ holds", ["a + b - c > 0"]),
        ("> so $a\n> + b\n> > 0$ holds", ["a + b > 0"]),
        ("> > $$\n> > a\n> >\n> > =b\n> > $$", ["a =b"]),
        ("> Quote\n\n$$a\n> b$$", ["a > b"]),
        ("> Quote\n$$a\n> b$$", ["a b"]),
        ("- > $a\n  > = b$\n- $c\n  - d$", ["a = b", "c - d"]),
        # Macros.
        ("$$\\newcommand{\\R}{\\mathbb R}\\def\\sq#1{#1^2}$$\n\n$\\sq x\\in\\R$", [r"x^2\in\mathbb R"]),
        ("\\DeclareMathOperator{\\tr}{tr}\n\n$\\tr A$", [r"\operatorname{tr} A"]),
        ("---\nheader-includes:\n  - \\newcommand{\\N}{\\mathbb N}\n---\n$n\\in\\N$", [r"n\in\mathbb N"]),
        # Missing delimiters.
        ("Let \\(x>0\n\nThen \\(y\\).", ["!x>0", "y"]),
        (r"Let \(x>0 and \(y\).", ["!x>0 and", "y"]),
        ("Let $x>0 and $y<1$ and $z$.", ["!x>0 and", "y<1", "z"]),
        (r"Let $2x\le3 hold.", [r"!2x\le3 hold."]),
        ("$$\na=b\n\nThen we get\n\n$$\nc=d\n$$", ["!a=b", "c=d"]),
        ("$$a=b\nThen we get $$c=d$$", ["!a=b Then we get", "c=d"]),
        (r"a=b\end{align} $c$", ["!a=b", "c"]),
        ("Let x>0$ and $y$.", ["!x>0", "y"]),
        (r"Let x>0\) and \(y\).", ["!x>0", "y"]),
        ("\\begin{align}a=b\n\nText $c$", ["!a=b", "c"]),
        ("$$\\begin{aligned}a&=b$$ $c$", ["a=b", "c"]),
    ],
)
def test_markdown_formulas(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Lemma 1.** *Let* _it_ be __so__: 2*3, a_b, c * d.", ["Lemma 1. Let it be so: 2*3, a_b, c * d."]),
        ("*Let $x$* be **$y$**.", ["Let @ be @."]),
        ('A [link](a_(b).html "T"), ![pic](p.png), [ref][1], [0,1].\n\n[1]: http://a.b', ["A link, pic, ref, [0,1]."]),
        ("Cauchy--Schwarz, --help", ["Cauchy–Schwarz, --help"]),
        ("one\ntwo\n\n\nthree", ["one\ntwo", "three"]),
        ("> one\n> two\n>\n> - three\n> - four", ["one\ntwo", "three", "four"]),
        ("A wrapped line in\n2019. It goes on.", ["A wrapped line in\n2019. It goes on."]),
        (r"5 \$ \* a &amp; b<c `x*y*`", ["5 $ * a & b<c x*y*"]),
        (
            "::: {#thm-a}\n## Young\nLet $x$.\n:::\n\n::: {.proof}\nEasy.\n:::",
            ["Theorem 1 (Young). Let @.", "Proof. Easy."],
        ),
        ("::: {.callout-note}\nText\n:::\n$$a$$ {#eq-a}", ["Text", "@"]),
    ],
)
def test_markdown_prose(text, expected):
    assert prose(text) == expected


def test_headings_title_and_code():
    document = read('---\ntitle: "A: b"\n---\n## One $x$ {#sec-a}\ntext\n\nTwo\n---\n#tag\n```\ncode\n```\n')
    assert document.title == "A: b"
    assert [(block.kind, block.level) for block in document.blocks] == [
        *[("heading", 1), ("heading", 2), ("paragraph", 0), ("heading", 2), ("paragraph", 0), ("code", 0)]
    ]
    assert read("# First\n\n# Second").title == "First"


def test_plain_text_has_no_indented_code_and_keeps_its_lines():
    text = "Title\n1. Some words\n\n    \\(a\\)"
    assert prose(text, "notes.txt") == ["Title\n1. Some words", "@"]
    assert formulas("``a'' \\(b\\) ``c''", "notes.txt") == ["b"]


@pytest.mark.parametrize("name", ["page.html", "page.md"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r'<p>{% raw %}<span class="math inline">\(a&lt;b&#62;c\)</span>{% endraw %}</p>', ["a<b>c"]),
        (r"<div>\[\begin{aligned}a&amp;=b\\<br>&amp;=c\end{aligned}\]</div>", ["a=b =c"]),
        (r"<p>x<y and \(a<b\) and \(c>d\)</p>", ["a<b", "c>d"]),
        ('<span class="math inline">a&lt;b</span>', ["a<b"]),
        ('<span class="math inline"><em>a</em> ≤ 1</span>', ["!<em>a</em> ≤ 1"]),
        ('<math><mi>a</mi><annotation encoding="application/x-tex">a&lt;1</annotation></math>', ["a<1"]),
        ('<script type="math/tex; mode=display">% <![CDATA[\na<b %]]></script>', ["a<b"]),
        (r'<script>f("\(a\)")</script><style>$b$</style><pre>$c$</pre><CODE>$d$</CODE><img alt="$e$">', []),
        ("{% comment %}$a$\n\n{% endcomment %}{% highlight r %}$b${% endhighlight %}$c$", ["c"]),
        (r"<p>\(a=b</p><p>\(c\)</p>", ["!a=b", "c"]),
    ],
)
def test_html_formulas(text, expected, name):
    assert formulas(text, name) == expected


def test_html_structure():
    page = "<!DOCTYPE html><head><title>A &amp; B</title></head><h2>One</h2><p>a <em>b</em>&nbsp;*c*<p>d<br>e"
    assert read(page, "p.html").title == "A & B"
    assert prose(page, "p.html") == ["One", "a b *c*", "d\ne"]


def test_the_number_that_sphinx_puts_inside_an_equation_is_no_part_of_it():
    number = '<span class="eqno">(1)<a class="headerlink" href="#equation-e">¶</a></span>'
    page = f'<p>So</p><div class="math notranslate" id="equation-e">\n{number}\\[a&lt;b\\]</div>'
    assert formulas(page, "notes.html") == ["a<b"]
    assert "¶" not in "".join(prose(page, "notes.html"))
