"""A closed statement: all that its truth depends on."""

from dataclasses import dataclass, field

from checks.language.notation import Notation
from checks.language.tree import Node


@dataclass(frozen=True)
class Statement:
    """For some positive `constants` and all values of the other free symbols, the hypotheses imply the conclusion.

    The constants may depend on the `parameters`, which therefore stay fixed along a family. Every side of the
    conclusion has to be defined wherever the hypotheses hold.

    The hypotheses give functions their properties everywhere. The `restrictions` name the sets that the text had.
    """

    conclusion: Node
    hypotheses: tuple[Node, ...] = ()
    notation: Notation = field(default_factory=dict, hash=False)
    constants: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    restrictions: tuple[Node, ...] = ()

    @property
    def free(self) -> frozenset[str]:
        return self.conclusion.free.union(*(hypothesis.free for hypothesis in self.hypotheses))
