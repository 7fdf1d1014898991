"""Independence has to be stated, and conditioning takes out only what is known."""

from proof.statements import twins, unproved

CASES = [
    (r"\mathbb E[\mathbb E[Y\mid X,Z]\mid X]=\mathbb E[Y\mid X]", "", "X,Z", "Z"),
    (
        r"\mathbb E[XY]=0",
        r"X\sim\mathcal N(0,1); Y\sim\mathcal N(0,1); X\perp Y",
        r"X\perp Y",
        r"\operatorname{Cov}(X,Y)\ge0",
    ),
    (r"\mathbb P(X>0,Y>0)=1/4", r"X,Y\sim\mathcal N(0,1); X\perp Y", r"X\perp Y", r"\operatorname{Cov}(X,Y)=0"),
    (
        r"\mathbb E[XYZ]=0",
        r"X,Y,Z\sim\mathrm{Rademacher}; X,Y,Z\text{ are independent}",
        r"X,Y,Z\text{ are independent}",
        r"X\perp Y; Y\perp Z; X\perp Z",
    ),
    (r"\operatorname{Var}(\sum_{i=1}^nX_i)=n", r"X_i\overset{iid}\sim\mathcal N(0,1)", r"\overset{iid}", ""),
    (
        r"\mathbb E[XY\mid X]=X\mathbb E[Y\mid X]",
        r"\mathbb E[X^2]<\infty; \mathbb E[Y^2]<\infty",
        r"=X\mathbb E[Y",
        r"=Y\mathbb E[X",
    ),
    (r"\mathbb E[Y\mid X]=\mathbb E[Y]", r"\mathbb E|Y|<\infty; X\perp Y", r"X\perp Y", r"\operatorname{Cov}(X,Y)=0"),
    (r"\mathbb P(A\mid B)\mathbb P(B)=\mathbb P(A\cap B)", r"\mathbb P(B)>0", r"\cap", r"\cup"),
    (r"\mathbb E[X]=\mathbb E[Y]", r"\mathbb E|X|<\infty; \mathbb E|Y|<\infty; \mathbb P(X=Y)=1", "=1", "=1/2"),
]
FALSE = [
    r"\|\mathbb E X\|^2\ge\mathbb E\|X\|^2;X\in\mathbb R^n\text{ is a random vector}",
    r"\mathbb P(Y=0)>0;Y\sim\mathcal N(0,1);\mathbb E[X\mid Y=0]=1",
    r"\operatorname{Var}_Y(\mathbb E_X[X+Y])=0;X,Y\sim\mathcal N(0,1);X\perp Y",
]

test_proved_but_not_its_false_twin = twins(CASES)
test_rules_keep_to_their_conditions = unproved(FALSE)
