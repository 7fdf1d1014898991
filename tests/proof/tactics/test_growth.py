"""Signs of derivatives, and induction."""

from proof.statements import COUNT, twins

CASES = [
    (r"\log(1+x)\ge x-x^2/2", r"x\ge0", "/2", "/3"),
    (r"\frac x{1+x}\le\log(1+x)\le x", "x>-1", r")\le", ")<"),
    (r"e^x\ge1+x+x^2/2", r"x\ge0", r"x\ge0", r"x\ge-1"),
    (r"e^{-x}\le1-x+x^2/2", r"x\ge0", "/2", "/3"),
    (r"\sin x\le x", r"x\ge0", r"x\ge0", r"x\ge-1"),
    (r"x\log x\ge x-1", "x>0", r"\ge", ">"),
    (r"(1+x)^r\ge1+rx", r"x>-1; r\ge1", r" r\ge1", "r>0"),
    (r"(1+1/n)^n<e", COUNT, "^n", "^{n+1}"),
    (r"\frac{-x}{1}-\frac12\log(1-2x)\le2x^2", r"|x|\le1/4", "2x^2", " x^2"),
    (r"\frac d{dx}x^x=x^x(1+\log x)", "x>0", "1+", "2+"),
]

test_proved_but_not_its_false_twin = twins(CASES)
