"""What the words for a trend say of an earlier value and a later one."""

from checks import Define


def trends(*, strict: bool = True) -> list[Define]:
    """Unless `strict`, "decreasing" allows a tie, as it has to for a quantity that moves in whole steps."""
    falls, rises = (">", "<") if strict else (r"\ge", r"\le")
    relations = {"nonincreasing": r"\ge", "nondecreasing": r"\le", "decreasing": falls, "increasing": rises}
    return [Define(f"x{relation} y", rf"\operatorname{{{word}}}", "x,y") for word, relation in relations.items()]
