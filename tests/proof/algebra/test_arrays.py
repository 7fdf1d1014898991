"""Vectors and matrices of any dimension."""

from proof.statements import DESIGN, SQUARE, VECTORS, twins

CASES = [
    (r"\|x+y\|\le\|x\|+\|y\|", VECTORS, r"\le", "="),
    (r"\|x+y\|^2+\|x-y\|^2=2\|x\|^2+2\|y\|^2", VECTORS, "=2", "="),
    (r"\|cx\|=|c|\,\|x\|", VECTORS, "|c|", "c"),
    (r"(AB)^\top=B^\top A^\top", SQUARE, r"=B^\top A", r"=A^\top B"),
    (r"\operatorname{tr}(AB)=\operatorname{tr}(BA)", SQUARE, "BA", r"B^\top A"),
    (r"(AB)^{-1}=B^{-1}A^{-1}", SQUARE + r"; \det A\ne0; \det B\ne0", r"\det B\ne0", "n>0"),
    (r"A^{-1}-B^{-1}=A^{-1}(B-A)B^{-1}", SQUARE + r"; A\succ0; B\succ0", "B-A", "A-B"),
    (r"(X^\top X+cI)^{-1}X^\top=X^\top(XX^\top+cI)^{-1}", DESIGN + "; c>0", "c>0", r"c\ge0"),
    (r"\operatorname{tr}(X(X^\top X)^{-1}X^\top)=p", DESIGN + r"; X^\top X\succ0", "=p", "=n"),
    (r"X^\top(y-X(X^\top X)^{-1}X^\top y)=0", DESIGN + r"; \operatorname{rank}(X)=p", "=p", "=n"),
    (r"\|Ax\|\le\|x\|", f"{SQUARE}; {VECTORS}" + r"; A^2=A; A^\top=A", r"A^\top=A", "n>0"),
    (r"x^\top Ax\ge x^\top Bx", f"{SQUARE}; {VECTORS}" + r"; A\succeq B", r"\ge x", "> x"),
    (r"x^\top Ax>0", f"{SQUARE}; {VECTORS}" + r"; A\succ0; x\ne0", r"x\ne0", "n>0"),
    (r"|\det A|=1", SQUARE + r"; A^\top A=I_n", r"|\det A|", r"\det A"),
    (r"\det\begin{pmatrix}a&b\\c&d\end{pmatrix}=ad-bc", "", "-", "+"),
]

test_proved_but_not_its_false_twin = twins(CASES)
