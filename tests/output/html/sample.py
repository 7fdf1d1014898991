"""A small catalogue with one of everything that the page shows, and a way to look at a page."""

from html.parser import HTMLParser
from pathlib import Path

STATEMENTS = r"""# Growth

Let $x>0$ [positive] and put $y=x^2+1$ [square].
Then $y>1$ [above-one] holds.
Both links of

$$2x\le y\le(x+1)^2$$ [chain]

are useful. Halving is harmless: $y/2\ge x$ [halved].

## Limits

This is a remark. The square is not always the larger [not-larger]. So is this.
"""

CATALOGUE = r"""
from pathlib import Path

from checks.catalogue.claims import Catalogue, Claim, Scope, Use
from checks.language.notation import REAL
from checks.output.html.figures import Figure, Plot, Series

scope = Scope(types={"x": REAL, "y": REAL}, define=["@square;"], given=["@positive;"])
squares = Claim("squares", Scope(types={"a": REAL}), says=r"a^2\ge0", cited=True)
lower = Claim("lower", scope, says="@chain.first;", proof=[Use(squares, {"a": "x-1"})])
claims = [
    Claim("above-one", scope, proof=[]),
    lower,
    Claim("upper", scope, says="@chain.rest;"),
    Claim("halved", scope, proof=[lower]),
    Claim("not-larger", scope, says=r"x^2\ge x", prose=["not-larger"], denies=True),
]
plots = {
    "lower": lambda _: Figure("<i>A line</i>", "", [Plot("x", "y", [Series("<u>", [0, 1], [0, 1])])]),
    "upper": lambda _: 1 / 0,
}
catalogue = Catalogue("growth", claims, Path(__file__).with_name("statements.md"), plots=plots)
"""

FALSE = STATEMENTS.replace(r"2x\le y", r"3x\le y")
LONG = FALSE.replace("Then", "\n\nFiller.\n\n" * 60 + "Then") + "\n\nFiller.\n\n" * 40
LONG += r"$$\left(\frac{a}{b}\right)\sqrt{" + "+".join("x" * 90) + "}$$\n"
HOSTILE = r"""# A <script>document.title = "ran"</script> title

Prose with </p><script>document.title = "ran"</script> and <img src=x onerror="document.title = 'ran'"> and {{ 7 * 7 }}.
Entities too: &lt;script&gt;document.title = "ran"&lt;/script&gt; &lt;img src=y&gt;.

```
</pre><img src=z>
```

$\text{</math><script>document.title = "ran"</script>}$ $\href{javascript:document.title='ran'}{x}$
$\operatorname{<b>}$ $\color{red" onclick="x}{y}$

<!-- lemmacheck: check -->
$$x\le\text{<iframe src=x>}$$

<!-- lemmacheck: given x>0 -->
$$x\le x^2$$
"""


def write_catalogue(folder):
    Path(folder, "statements.md").write_text(STATEMENTS)
    Path(folder, "growth.py").write_text(CATALOGUE)
    return str(Path(folder, "growth.py"))


class Element:
    def __init__(self, tag, attributes, parent):
        self.tag, self.attributes, self.parent, self.children = tag, attributes, parent, []

    @property
    def text(self):
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def walk(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.walk()

    def all(self, name):
        """Those with this tag or this class."""
        return [each for each in self.walk() if name in (each.tag, *each.attributes.get("class", "").split())]

    def one(self, attribute, value):
        (found,) = (each for each in self.walk() if each.attributes.get(attribute) == value)
        return found


class _Reader(HTMLParser):
    def handle_starttag(self, tag, attrs):
        self.open.children.append(element := Element(tag, dict(attrs), self.open))
        self.open = self.open if tag in ("meta", "input") else element

    def handle_endtag(self, tag):
        assert self.open.tag == tag
        self.open = self.open.parent

    def handle_data(self, data):
        self.open.children.append(data)


def parsed(html):
    reader = _Reader()
    root = reader.open = Element("", {}, None)
    reader.feed(html)
    assert reader.open is root
    return root
