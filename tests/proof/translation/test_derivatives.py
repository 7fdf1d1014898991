"""Derivatives in a number or a vector."""

from proof.statements import SQUARE, VECTORS, twins, unproved

CASES = [
    (r"\nabla_x(x^\top Ax)=(A+A^\top)x", f"{SQUARE}; {VECTORS}", r"A+A^\top", "2A"),
    (r"\nabla_x\|x-y\|^2=2(x-y)", VECTORS, "2(x-y)", "2(y-x)"),
    (r"\nabla_x\|x\|=x/\|x\|", VECTORS + r"; x\ne0", r"x\ne0", "n>0"),
]
FALSE = [
    r"\frac d{dt}(A+tB)^2=2(A+tB)B;" + SQUARE,
    r"\frac d{dx}\Gamma(x)>0;\Gamma(x)<0",
]

test_proved_but_not_its_false_twin = twins(CASES)
test_rules_keep_to_their_conditions = unproved(FALSE)
