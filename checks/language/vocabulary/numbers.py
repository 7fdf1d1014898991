"""Words for numbers, constants, vectors and matrices."""

from checks.language.notation import INTEGER, MATRIX, REAL, VECTOR
from checks.language.vocabulary.word import Word

_SIGNS = {
    "(strictly )?positive": ">0",
    "non ?negative": r"\ge0",
    "(strictly )?negative": "<0",
    "non ?positive": r"\le0",
}

WORDS = [
    Word("reals?( numbers?)?|numbers?|scalars?|real valued|parameters?|variables?", None),
    Word("deterministic|non ?random|not random|fixed|known", None, "deterministic"),
    Word("constant", None, "constant"),
    Word("constants", None, "constant"),
    Word("(universal|absolute|numerical|generic)( positive)? constants?", REAL, "some constant"),
    Word("integers?|whole( numbers?)?", INTEGER, means=r"x\in\mathbb Z"),
    Word("natural numbers?", INTEGER, means=r"x\in\mathbb N"),
    Word("even", REAL, means=r"x\in\mathbb Z,\ x=2\lfloor x/2\rfloor"),
    Word("odd", REAL, means=r"x\in\mathbb Z,\ x=2\lfloor x/2\rfloor+1"),
    *(Word(pattern, REAL, means=f"x{sign}") for pattern, sign in _SIGNS.items()),
    *(Word(pattern, VECTOR, means=rf"\forall i:x_i{sign}") for pattern, sign in _SIGNS.items()),
    Word("non ?zero", None, means=r"x\ne0"),
    Word("(column )?vectors?", VECTOR),
    Word("# dimensional( vectors?)?", VECTOR, means=r"x\in\mathbb R^y"),
    Word("non ?decreasing vectors?", VECTOR, means=r"\forall i,j:i<j\implies x_i\le x_j"),
    Word("non ?increasing vectors?", VECTOR, means=r"\forall i,j:i<j\implies x_i\ge x_j"),
    Word("unit vectors?", VECTOR, means=r"\|x\|=1"),
    Word("probability vectors?", VECTOR, means=r"\sum_ix_i=1\land\forall i:x_i\ge0"),
    Word("(square )?matri(x|ces)", MATRIX),
    Word("symmetric", MATRIX, means=r"x=x^\top"),
    Word("(skew|anti) ?symmetric", MATRIX, means=r"x=-x^\top"),
    Word("positive definite|s?pd", MATRIX, means=r"x\succ0"),
    Word("positive semi ?definite|non ?negative definite|psd|covariance matri(x|ces)", MATRIX, means=r"x\succeq0"),
    Word("negative definite", MATRIX, means=r"x\prec0"),
    Word("negative semi ?definite", MATRIX, means=r"x\preceq0"),
    Word("ortho(gonal|normal)( columns)?", MATRIX, means=r"x^\top x=I"),
    Word("invertible|non ?singular", MATRIX, means=r"\det(x)\ne0"),
    Word("(of )?full column rank", MATRIX, means=r"\det(x^\top x)\ne0"),
    Word("(of )?full row rank", MATRIX, means=r"\det(xx^\top)\ne0"),
    Word("(of )?rank #", MATRIX, means=r"\operatorname{rank}(x)=y"),
    Word("idempotent", MATRIX, means="x^2=x"),
    Word("orthogonal project(ions?|ors?)", MATRIX, means=r"x=x^\top,\ x^2=x"),
    Word("diagonal", MATRIX, means=r"x=\operatorname{diag}(\operatorname{diag}(x))"),
]
