"""Arithmetic of numbers."""

from proof.statements import COUNT, twins

CASES = [
    (r"\sqrt{ab}\le\frac{a+b}2", r"a\ge0; b\ge0", "2", "3"),
    (r"\sqrt{a+b}\le\sqrt a+\sqrt b", r"a\ge0; b\ge0", r"\le", "<"),
    (r"\sqrt{x^2}=|x|", "", "|x|", "x"),
    (r"\frac xx=1", r"x\ne0", r"\ne", r"\ge"),
    (r"\max\{a,b\}=\frac{a+b+|a-b|}2", "", "+|", "-|"),
    (r"n^2\ge n", r"n\in\mathbb Z", "Z", "R"),
    (r"x-1<\lfloor x\rfloor\le x", "", r"\le", "<"),
    (r"2^{-(j-1)}=2\cdot2^{-j}", r"j\in\mathbb N", "j-1", "j+1"),
    (r"e^{-d\log(n+1)}=(n+1)^{-d}", COUNT, "n+1)^", "n+2)^"),
    (r"\log(xy)=\log x+\log y", "x>0; y>0", "x>0; y>0", "xy>0"),
    (r"e^\pi>\pi^e", "", ">", "<"),
    (r"\Gamma(a+2)=a(a+1)\Gamma(a)", "a>0", "a+1", "a+2"),
    (r"\binom nk=\frac nk\binom{n-1}{k-1}", COUNT + r"; k\in\mathbb N; 1\le k\le n", "nk\\b", "kn\\b"),
    (r"\tanh x=\frac2{1+e^{-2x}}-1", "", "-2x", "-x"),
    (r"\sin^2x+\cos^2x=1", "", "+", "-"),
    (r"\operatorname{erf}(x)+\operatorname{erfc}(x)=1", "", "=1", "=2"),
]

test_proved_but_not_its_false_twin = twins(CASES)
