"""Bits of markup to build odd documents from, and what must hold of any document. The fuzzer shares them."""

from checks.documents.model import Formula

NAMES = ["n.md", "n.tex", "n.html", "n.txt"]
WORDS = r"""
$ $$ \( \) \[ \] \\ \\( \\) { } [ ] ( ) & % # #1 #2 ## * ** _ ` ``` ~~~ > - + = --- ::: 1. x 5 and the é ≤ \le \a \b
\text{ \left. \right. \left\{ \quad \def\a \def\b#1 \newcommand \let \newenvironment{e} \begin{e} \end{e} [1] [2][]
\DeclareMathOperator \DeclarePairedDelimiterX \NewDocumentCommand \iffalse \iftrue \else \fi \newif\ifa \ifa \atrue \if0
\begin{align} \end{align} \begin{aligned} \end{aligned} \begin{cases} \end{cases} \begin{multline} \end{multline}
\begin{document} \end{document} \documentclass \begin{verbatim} \end{verbatim} \verb| \url{ \begin{proof} \end{proof}
\begin{lemma} \end{lemma} \begin \end \section \chapter \appendix \title \maketitle \newtheorem \declaretheorem
\numberwithin \setcounter {section} \label{a} \ref{a} \cref{a,b} \tag{ \nonumber \intertext{ \lefteqn{ \ensuremath
\item \cite \' \input \usepackage <!-- --> lemmacheck: given check <p> </p> <h2> </h2> <br> <pre> </pre> <math> </math>
<annotation> </span> </script> <title> </title> &lt; &amp; &#10; &#1; &#x110000; {%raw%} {%comment%} {%endcomment%}
\frac title: {#thm-a} [//]: ](a) http://a
Theorem Proof. ∎ 1) a) | |-| − / ² <div> </div> <ol> <li> <table> <tr> <td> </table> <b> {lemma} :label: @eq-a \eqref{a}
\begin{tabular}{l>{$}c<{$}} \end{tabular} \multicolumn{2}{c} \begin{itemize} \end{itemize} \emph{ \bf \href{a}
\hyperref[ \overset{(a)} \text{(by x)} && \blacksquare \newcommandx
"""
PHRASES = ["<p hidden>", "\n|a|\n|-|\n"]
PHRASES += ["%lemmacheck: given ", "<!-- lemmacheck: check -->", '<span class="math">', '<script type="math/tex">']
FRAGMENTS = [*WORDS.split(), *PHRASES, " ", "    ", "\t", "\n", "\n\n", "\r\n", "\n> ", "\n# ", "\n---\n"]


def assert_places_are_true(document, text):
    lines = text.replace("\r\n", "\n").split("\n")
    for block in document.blocks:
        assert block.pieces
        for piece in block.pieces:
            assert 1 <= piece.place.column <= len(lines[piece.place.line - 1]) + 1
            if isinstance(piece, Formula):
                rest = "\n".join(lines[piece.place.line - 1 :])[piece.place.column - 1 :]
                assert piece.latex.strip() and piece.source.strip()
                assert rest.startswith(piece.source)
                last = piece.locate(len(piece.latex) - 1)
                assert last.column <= len(lines[last.line - 1]) + 1
