"""Finite sums and products, and series."""

from proof.statements import COUNT, VECTORS, twins, unproved

CASES = [
    (r"\sum_{i=1}^ni^2=\frac{n(n+1)(2n+1)}6", COUNT, "2n+1", "n+2"),
    (r"\sum_{i=1}^n\frac1{i^2}\le2-\frac1n", COUNT, "2-", "1.5-"),
    (r"\sum_{i=1}^n\frac1i\le1+\log n", COUNT, "1+", "0.9+"),
    (r"\prod_{i=1}^n(1+1/i)=n+1", COUNT, "=n+1", "=2n"),
    (r"\sum_{k=0}^\infty q^k=\frac1{1-q}", "|q|<1", "|q|<1", r"q\ne1"),
    (r"\sum_{k=0}^\infty\frac{x^k}{k!}=e^x", "", "k=0", "k=1"),
    (r"(\sum_{i=1}^nx_i)^2\le n\sum_{i=1}^nx_i^2", VECTORS, r"\le n", r"\le "),
    (r"\sum_{i=1}^n|x_i+y_i|\le\|x\|_1+\|y\|_1", VECTORS, r"+\|y", r"-\|y"),
    (r"\sum_{i=1}^nx_i\log\frac{x_i}{y_i}\ge\sum_{i=1}^n(x_i-y_i)", VECTORS + "; x_i>0; y_i>0", "-y_i", "+y_i"),
    (r"\sum_{i=1}^nx_i\le n\max_ix_i", VECTORS, r"\max", r"\min"),
    (r"\|x\|_2\le\sqrt n\|x\|_\infty", VECTORS, r"\sqrt n", " "),
    (r"\sum_{i=1}^n\sum_{j\ne i}x_ix_j=(\sum_{i=1}^nx_i)^2-\|x\|^2", VECTORS, r"-\|", r"+\|"),
    (r"\sum_{i=1}^n\mathbf 1\{i=k\}x_i=x_k", VECTORS + r"; k\in\mathbb N; 1\le k\le n", "=x_k", "=x_1"),
]
FALSE = [
    r"\sum_{i=1}^n\mathbf 1\{i=k\}=1;k\in\mathbb Z",
    r"k\sum_{i=1}^n\mathbf 1\{i=k\}/i=1;k\in\mathbb Z;0\le k\le n",
]

test_proved_but_not_its_false_twin = twins(CASES)
test_rules_keep_to_their_conditions = unproved(FALSE)
