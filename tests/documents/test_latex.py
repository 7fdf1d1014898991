from pathlib import Path

import pytest

from checks.documents.model import Prose
from checks.documents.read import parse_document


def read(text):
    return parse_document(text, Path("notes.tex"))


def formulas(text):
    return [("!" if f.fault else "") + " ".join(f.latex.split()) for f in read(text).formulas()]


def prose(text):
    return ["".join(p.text if isinstance(p, Prose) else "@" for p in block.pieces) for block in read(text).blocks]


@pytest.mark.parametrize(
    ("environment", "body", "expected"),
    [
        ("equation", r"\label{e} a=b \tag{$*$}", ["a=b"]),
        ("displaymath", "a=b", ["a=b"]),
        ("equation", r"\begin{split}a&=b\\&\quad+c\\&\le d\end{split}", [r"a=b \quad+c \le d"]),
        ("equation", r"f=\begin{aligned}[t]&a\\&-b\end{aligned}", ["f=a -b"]),
        ("align", r"a&=b\nonumber\\[1ex]&\le c\\d&=e\\", [r"a=b \le c", "d=e"]),
        ("align*", r"a&=b\\-c&\le d", ["a=b", r"-c\le d"]),
        ("align*", r"a&=b\\&-c\le d", [r"a=b -c\le d"]),
        ("align*", r"a&=b+\\&c=d", ["a=b+ c=d"]),
        ("align*", r"a&=b^+\\c&=d^*\\e&=f", ["a=b^+", "c=d^*", "e=f"]),
        ("align*", r"a&=(b+c)\\&(d+e)", ["a=(b+c) (d+e)"]),
        ("align*", r"a&\in[0,1)\\b&\in\left]0,1\right[\\c&=1", [r"a\in[0,1)", r"b\in\left]0,1\right[", "c=1"]),
        ("align*", r"a&=\left(b\right.\\&\left.+c\right)", [r"a=\left(b+c\right)"]),
        ("align*", r"a&=b&-c&=d", [r"a=b\qquad -c=d"]),
        ("align*", r"a&=b&&\text{(by Jensen)}\\&\le c", [r"a=b \le c"]),
        ("align*", r"a&=b&&\text{(for even $n$)}\\&\le c", [r"a=b\qquad \text{(for even $n$)} \le c"]),
        ("align*", r"a&\le b\\&\text{for all }x>0", [r"a\le b \quad \text{for all }x>0"]),
        ("align*", r"a&=b\\\intertext{and, as $n>1$,}&\le c", ["n>1", r"a=b \le c"]),
        ("alignat", r"{2}a&=b", ["a=b"]),
        ("gather", r"a=b\\-c=d\\e=f", ["a=b", "-c=d", "e=f"]),
        ("multline", r"a=b\\-c=d", ["a=b -c=d"]),
        ("multline", r"a\le b\\c\le d", [r"a\le b c\le d"]),
        ("eqnarray", r"\lefteqn{a+b}\\&=&c\\&&{}+d\\e&<&-f", ["a+b =c {}+d", "e<-f"]),
        ("align", r"A&=\begin{pmatrix}1&2\\3&4\end{pmatrix}", [r"A=\begin{pmatrix}1&2\\3&4\end{pmatrix}"]),
        ("align", r"f&=\begin{cases}1&x>0\\0&x=0\end{cases}", [r"f=\begin{cases}1&x>0\\0&x=0\end{cases}"]),
        (
            "gather",
            r"f=\left\{\begin{aligned}a\\b\end{aligned}\right.\\g=1",
            [r"f=\left\{\begin{aligned}a\\b\end{aligned}\right.", "g=1"],
        ),
        ("gather", r"\sum_{\substack{i\\j}}a=b", [r"\sum_{\substack{i\\j}}a=b"]),
        ("equation", "a % =c\n% =d\n=b\\%", [r"a =b\%"]),
    ],
)
def test_displays(environment, body, expected):
    assert formulas(rf"\begin{{{environment}}}{body}\end{{{environment}}}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand\a{\alpha}\newcommand{\p}[1]{\le#1}$\p x\a$", [r"\le x\alpha"]),
        (r"\newcommand{\p}[1]{#1x}$\p\beta$ $\p{\beta}y$", [r"\beta x", r"\beta xy"]),
        (r"\newcommand{\n}[2][2]{\|#2\|_{#1}}$\n{x}\le\n[1]{\n y}$", [r"\|x\|_{2}\le\|\|y\|_{2}\|_{1}"]),
        (r"\newcommand{\a}{1}\providecommand{\a}{2}$\a$\renewcommand*{\a}{3}$\a$", ["1", "3"]),
        (r"\def\ip#1#2{(#1,#2)}\def\f{\ip}$\f a{bc}$", ["(a,bc)"]),
        (r"\let\old\phi\let\phi=\varphi\let\varphi\old$\phi+\varphi$", [r"\varphi+\phi"]),
        (r"\let\old\hat\renewcommand{\hat}[1]{\old{#1}_n}$\hat f$", [r"\hat{f}_n"]),
        (r"\def\a{1}\let\b\a\def\a{2}$\a\b$", ["21"]),
        (r"\DeclareMathOperator*{\am}{arg\,min}$\am_x f$", [r"\operatorname*{arg\,min}_x f"]),
        (r"\DeclarePairedDelimiter\abs{|}{|}$\abs*{x}=\abs[\big]{y}$", [r"\left| x\right|=\left| y\right|"]),
        (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2}$\ip ab$", [r"\left( a,b\right)"]),
        (r"\NewDocumentCommand{\n}{O{2} m}{#2_#1}$\n x\n[1]y$", ["x_2y_1"]),
        (r"\newcommandx\u[3][1=a,3={b,c}]{U(#1,#2,#3)}$\u x\u[1]y[2]$", ["U(a,x,b,c)U(1,y,2)"]),
        (r"\def\m{n+1}$\frac\m2+\frac{1}\m+\frac{\m}{2}$", [r"\frac{n+1}2+\frac{1}{n+1}+\frac{n+1}{2}"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a=b\ee", ["a=b"]),
        (r"\newenvironment{eq}{\[}{\]}\begin{eq}a=b\end{eq}", ["a=b"]),
        (r"\newcommand{\R}{\ensuremath{\mathbb R}\xspace}In \R, $x\in\R^n$", [r"\mathbb R", r"x\in{\mathbb R}^n"]),
        (r"\def\c{1}{\def\c{2}$\c$}\begin{proof}\def\c{3}\gdef\d{4}\end{proof}$\c\d$", ["2", "14"]),
        (r"\def\loop#1{\ifx#1\end\else\expandafter\loop\fi}$\loop a$", [r"\loop a"]),
        (r"\def\pair(#1,#2){#1+#2}$\pair(a,b)$", [r"\pair(a,b)"]),
        (r"\newcommand{\unused}{$a=b$}$c$", ["c"]),
        ("% $a$\n5\\% $b$ \\\\% $c$", ["b"]),
        (r"\iffalse $a$ \ifx\a\b $b$\fi $c\iff d$ \else $e$\fi $f$", ["e", "f"]),
        (r"\newif\iflong\iflong $a$\else $b$\fi\longtrue\iflong $c$\else $d$\fi\if0 $e$\fi", ["b", "c"]),
        ("\\begin{verbatim}$a$ % \\iffalse\n\\end{verbatim}\\verb|$b%|$c$\\url{a%$}$d$", ["c", "d"]),
        ("\\begin{comment}\n$a$\n\\end{comment}\n% \\begin{comment}\n$b$", ["b"]),
        (r"\documentclass{article}\author{$a$}\begin{document}$b$\end{document}$c$", ["b"]),
        (r"$5 and $ then \$6", ["5 and"]),
        ("Let $x>0 and $y$ be.\n\n$z$", ["!x>0 and", "y", "z"]),
        (r"\begin{align}a=b\begin{align}c=d\end{align}", ["!a=b", "c=d"]),
        (r"\begin{align}a=b\end{equation}", [r"!a=b\end{equation}"]),
    ],
)
def test_formulas(text, expected):
    assert formulas(text) == expected


def test_theorems_are_numbered_and_references_resolved():
    text = r"""\documentclass{article}
\newtheorem{thm}{Theorem}[section]\newtheorem{lem}[thm]{Lemma}\newtheorem*{note}{Note}\title{On $x$}
\begin{document}\maketitle
See \ref{b}, \cref{a,s}, \eqref{e}, \eqref{t} and \ref{none}.
\section{One}\begin{thm}[Young, {[1]}]\label{a}

First.\end{thm}
\begin{proof} Easy. \begin{align}a\nonumber\\b=1\\c=2\label{e}\\d=3\tag{A}\label{t}\end{align}\end{proof}
\begin{lem}Second.\end{lem}
\section*{Aside}\section{Two}\label{s}\subsection{Part}
\begin{lem}\label{b}Third.\end{lem}\begin{note}Fourth.\end{note}
\appendix\section{More}\begin{proof}[Proof of Lemma~\ref{b}]Done.\end{proof}
\end{document}"""
    assert prose(text) == [
        "On @",
        "See 2.1, Theorem 1.1 and Section 2, (2), (A) and ??.",
        "1. One",
        "Theorem 1.1 (Young, [1]). First.",
        "Proof. Easy. @@@@ ◻",
        "Lemma 1.2. Second.",
        "Aside",
        "2. Two",
        "2.1. Part",
        "Lemma 2.1. Third.",
        "Note. Fourth.",
        "A. More",
        "Proof of Lemma 2.1. Done. ◻",
    ]
    assert read(text).title == "On x"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"\emph{Not}~{\bf open}: 1--2---``a'' \& H\"older, Arzel\`{a}, \v Cech",
            ["Not open: 1–2—“a” & Hölder, Arzelà, Čech"],
        ),
        (r"\begin{enumerate}[(i)]\item One \item[b)] Two\end{enumerate}", ["One", "b) Two"]),
        ("one\n% aside\ntwo%\nthree%\n\nfour", ["one\ntwothree", "four"]),
        ("one\n\\label{a}\ntwo\n\\def\\a{}\nthree", ["one\ntwo\nthree"]),
        (r"See \cite[p.~2]{key}\vspace{1cm}, \href{http://a.b/%20}{here}.", ["See [key], here."]),
    ],
)
def test_text_markup(text, expected):
    assert prose(text) == expected


def test_the_code_of_a_sweave_file_is_not_read():
    text = "$a=b$\n<<fit, echo=FALSE>>=\nm$coef <- d$x\n@\nWe have \\Sexpr{d$n} cases, and $c=d$."
    assert [f.latex for f in parse_document(text, Path("notes.Rnw")).formulas()] == ["a=b", "c=d"]
