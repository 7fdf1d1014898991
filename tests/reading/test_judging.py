"""Each true text has a false twin, made by one replacement, which has to give one alarm."""

import pytest

TWINS = {
    "algebra": (r"We have $$(a+b)^3-(a-b)^3=6a^2b+2b^3.$$", "6a", "3a"),
    "a bar is a mean": (r"Then $$\sum_{i=1}^n(z_i-\bar z)^2=\sum_{i=1}^nz_i^2-n\bar z^2.$$", r"-n\bar", r"+n\bar"),
    "a definition further up": (
        "Put $w=1/(1+\\tau)$.\n\nSome words.\n\nThen $$w^2+\\tau w^2+3\\tau=w+3\\tau.$$",
        "=w+",
        "=2w+",
    ),
    "a definition afterwards": (r"Then $$(1+r)^2-1=s+2r,$$ where $s=r^2$.", "+2r", "+4r"),
    "matrices": (
        r"Let $A\in\mathbb R^{n\times p}$ and $u=(A^\top A+I)^{-1}A^\top v$. Then $$A^\top(v-Au)+u=2u.$$",
        "(v-Au)",
        "(v+Au)",
    ),
    "a transpose": (
        r"Let $A,B\in\mathbb R^{n\times n}$. Then $$(AB)^\top x+x=B^\top A^\top x+x+0x.$$",
        r"B^\top A^\top",
        r"B^\top A",
    ),
    "a derivative": (r"Let $g(t)=t^2e^{-t}$. Then $$g'(t)=(2t-t^2)e^{-t}.$$", "2t-", "2t+"),
    "a gradient": (r"We get $$\nabla_w\|y-Xw\|^2=-2X^\top(y-Xw).$$", "=-2", "=2"),
    "an integral": (r"Thus $$\int_0^\infty x^2e^{-cx}\,dx=\frac2{c^3}.$$", "c^3", "c^2"),
    "a series": (r"Thus $$\sum_{k=0}^\infty\frac{k\,t^k}{k!}=te^t.$$", "=te", "=t^2e"),
    "a limit": (r"Thus $$\lim_{h\to0}\frac{1-\cos(ah)}{h^2}=\frac{a^2}2.$$", "}2.", "}4."),
    "any law": (
        r"Then $$\operatorname{Var}(X+Y)=\operatorname{Var}(X)+\operatorname{Var}(Y)+2\operatorname{Cov}(X,Y).$$",
        "+2",
        "-2",
    ),
    "a named law": (r"Let $X\sim\mathrm{Poisson}(m)$. Then $$\mathbb E[X^2]=m^2+m.$$", "^2+m", "^2-m"),
    "the law of a term": (r"Let $Z\sim\mathcal N(0,1)$. Then $$a+bZ\sim\mathcal N(a,b^2).$$", "b^2", "b"),
    "densities": (
        r"For densities, $$p(u\mid v)p(v)=p(v\mid u)p(u).$$ So $$\int p(u\mid v)p(v)\,dv=2p(u)-p(u).$$",
        "2p(u)",
        "3p(u)",
    ),
    "a row from the row before": (r"Suppose $ax+b=cx+d$. Then $$(a-c)x=d-b.$$", "d-b", "d+b"),
    "one quantity twice": (
        "**Theorem.** We have $$R=\\frac{a^2}{1+a}+b.$$\n\n**Proof.** We find $$R=a-\\frac{a}{1+a}+b.$$",
        "}{1+a}+b.$$\n\n**P",
        "}{1+a}-b.$$\n\n**P",
    ),
    "an inequality": (r"Then $$\|u+v\|^2\le2\|u\|^2+2\|v\|^2.$$", r"\le", r"\ge"),
    "a bound from a bound": (r"Suppose $q^2\le 2qr+s$. Then $$(q-r)^2\le r^2+s.$$", "r^2+s", "r^2-s"),
    "convexity": (
        r"Let $g$ be a convex function. Then $$g\left(\frac{u+v}2\right)\le\frac{g(u)+g(v)}2.$$",
        r"\le\frac",
        r"\ge\frac",
    ),
    "an index": (r"Then $$\sum_{i=1}^n(x_i+1)=n+\sum_{i=1}^nx_i.$$", r"n+\sum_{i", r"n+\sum_{j"),
    "a bracket": (r"Then $$2(a+b)=2a+2b.$$", "2b.", "2b)."),
    "a generating function in a table": (
        "| Law | $M_X(s)$ |\n|---|---|\n| $\\mathrm{Geo}(q)$ | $\\frac{qe^s}{1-(1-q)e^s}$ |\n",
        "{1-(",
        "{1+(",
    ),
    "an optimum on a line": (r"Then $$\inf_{s>0}\left(\frac{a}{s}+\frac s2\right)=\sqrt{2a}.$$", "{2a}", "{4a}"),
    "a quadratic's minimiser": (
        r"Then $$\operatorname{argmin}_b\left\{\|y-Xb\|^2+\tau\|b\|^2\right\}=(X^\top X+\tau I)^{-1}X^\top y.$$",
        r"X+\tau",
        r"X-\tau",
    ),
    "an estimate is random": (
        r"Then $$\mathbb E[(\hat g(x)-m)^2]=\operatorname{Var}(\hat g(x))+(\mathbb E[\hat g(x)]-m)^2.$$",
        "))+(",
        "))-(",
    ),
    "an integral over both tails": (r"Thus $$\int_{|x|>w}e^{-c|x|}\,dx=\frac2ce^{-cw}.$$", r"\frac2", r"\frac1"),
    "a lower limit": (r"Thus $$\int_{-\infty}^\infty ae^{-x^2-x}\,dx=a\sqrt\pi e^{1/4}.$$", r"_{-\infty}", "_0"),
    "two transposes": (
        r"Let $U\in\mathbb R^{p\times p}$ be an orthogonal matrix. Then $$(UDU^\top+I)U=U(D+I).$$",
        r"UDU^\top",
        r"U^\top DU",
    ),
    "the regularised beta function": (r"Then $$I_\frac{u}{1+u}(a,1)=\left(\frac u{1+u}\right)^a.$$", ")^a", ")^{2a}"),
    "a call copied from elsewhere": (
        r"Then $$\int_0^1\frac{z^s}{\Gamma(s+2)}\,dz=\frac1{\Gamma(s+2)}\int_0^1z^s\,dz.$$",
        r"\frac1{\Gamma(s+2)}",
        r"\frac1{B(u,v)}",
    ),
    "numbers alone": (r"Then $$w=3\cdot4+P(\emptyset)=12.$$", "=12", "=17"),
    "a count outgrows a bound": (r"Then $$Mk^{-s}/4\le Mk^{-s}/2\le Mk^{-s}.$$", r"\le Mk^{-s}.", r"\le Mk^{-s-1}."),
    "bold letters of old": (
        r"Then $$(\mbox{\boldmath $A$}\mbox{\boldmath{$B$}})^\top+\mathbf I=\mathbf I+\mathbf B^\top\mathbf A^\top.$$",
        r"I+\mathbf B",
        r"I-\mathbf B",
    ),
    "a sign at the end of a row and again at the start": (r"Then $$a(a+2b)=\\=a^2+2ab.$$", "2ab", "4ab"),
    "a process and its increments": (
        r"Let $g\in\mathbb R^2$ be a standard Gaussian vector, and put $Z_t=\langle g,t\rangle$. Then"
        r" $$\mathbb E[(Z_t-Z_s)^2]=\|t-s\|^2.$$",
        r"\|t-s",
        r"\|t+s",
    ),
    "a statistic of each function": (
        r"Let $e_i\sim\mathcal N(0,1)$, and put $W(g_j)=\frac1{\sqrt n}\sum_{i=1}^ne_ig_j(x_i)$. Then"
        r" $$\operatorname{Var}(W(g_j)-W(g_l))=\|g_j-g_l\|_n^2.$$",
        "_n^2",
        "_n",
    ),
    "singular values": (r"By its singular values, $$\sum_j\sigma_j(A)^2=\|A\|_F^2.$$", "_F^2", "_F"),
    "a stray symbol and a constant": (
        r"Put $w=r(a+b)$. Then $$\frac{w^2}{a+b}+w=r(a+b)+r^2a+r^2b.$$",
        r"r(a+b)+r^2a+r^2b",
        r"2z(a+b)+z^2a+z^2b",
    ),
    "a mean over every member": (
        r"Let $s_i$ be independent Rademacher signs. Then $$\mathbb E_{s_i}[(\sum_{i=1}^ns_i)^2]+a=n+a.$$",
        "=n+",
        "=2n+",
    ),
    "a stray member and a constant": (
        r"Then $$\left(\sum_{i=1}^nu_i\right)^2=\sum_{i=1}^nu_i^2+\sum_{i\ne j}u_iu_j.$$",
        r"+\sum_{i\ne j}u_iu_j",
        r"+2\sum_{i\ne j}u_iv_j",
    ),
    "a series with dots": (r"Thus $$1+t+\frac{t^2}{2!}+\frac{t^3}{3!}+\cdots=e^t.$$", "e^t", "e^{2t}"),
    "signs by turns": (r"Let $0<t<1$. Then $$t-\frac{t^2}2+\frac{t^3}3-\cdots=\log(1+t).$$", "1+t", "1-t"),
    "factors that run down": (r"Then $$n(n-1)\cdots2\cdot1=n\Gamma(n).$$", "=n", "=2n"),
    "a telescope with dots": (
        r"Then $$(M_n-M_{n-1})+(M_{n-1}-M_{n-2})+\cdots+(M_1-M_0)=M_n-M_0.$$",
        "=M_n-",
        "=M_n+",
    ),
    "lags with dots": (r"Then $$c_1u_{t-1}+\ldots+c_pu_{t-p}=\sum_{j=1}^pc_ju_{t-j}.$$", "^pc", "^p2c"),
    "a sum from zero": (r"Then $$b_0+\sum_{j=1}^mb_js^j=\sum_{j=0}^mb_js^j.$$", "b_0+", "b_0-"),
    "an integral called I": (r"Then $$I=\int_0^1\int_0^cuv\,du\,dv=\frac{c^2}4.$$", "}4", "}2"),
    "a value of zeta": (r"Then $$m=3c\zeta(2)=\frac{c\pi^2}2.$$", "}2.", "}4."),
    "terms put in order": (r"Then $$w=-H+a^2+b=a^2+b-H.$$", "+b-H.", "-b-H."),
    "a lone letter at the end": (r"Then $$w=\frac{n}{n-1}\cdot\frac{n-1}ns^2=s^2.$$", "=s^2", "=s"),
    "a lost sum": (r"Then $$\sum_{i=1}^n2(y_i-m)=2\sum_{i=1}^ny_i-2nm.$$", r"2\sum_{i=1}^ny", "2y"),
    "a lost logarithm": (r"Then $$\log(c^2|v|^3)=2\log c+3\log|v|.$$", r"3\log", "3"),
    "a factor under a power": (r"Then $$\sqrt{(2\pi)^{2m}s^2}=(2\pi)^ms.$$", r"=(2\pi)", r"=\pi"),
    "one symbol for another in one place": (
        r"Let $r>0$. Then $$r_0^k(1-r_0)^{n}/(1-r_0)^k=r_0^k(1-r_0)^{n-k}.$$",
        "r_0)^{n-k}",
        "r)^{n-k}",
    ),
    "a table of laws": (
        "| Law | Mean | Variance |\n|---|---|---|\n| $\\mathrm{Bin}(n,q)$ | $nq$ | $nq(1-q)$ |\n",
        "1-q",
        "1+q",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_true_text_holds(states, name):
    assert set(states(TWINS[name][0])) == {"holds"}


@pytest.mark.parametrize("name", TWINS)
def test_its_twin_gives_one_alarm(states, name):
    text, old, new = TWINS[name]
    assert old in text
    assert states(text.replace(old, new, 1)).count("suspect") == 1


def test_a_slip_in_the_middle_of_a_chain_gives_one_alarm(states):
    assert states(r"Then $$(a+b)^2-b^2=a^2+3ab=a(a+2b).$$") == ["suspect", "fails"]


def test_neighbours_that_agree_show_a_side_that_no_one_change_mends(states):
    assert states(r"Then $$(a+b)^2-b^2=7a^3b-b^4=a(a+2b).$$")[0] == "suspect"


@pytest.mark.parametrize(
    "text",
    [
        r"Setting the slope to zero gives $$2(m-a)+2(m+b)=0.$$",
        r"We want $$(a+b)^2=a^2-2ab+b^2.$$",
        r"It is not true that $(a+b)^2=a^2-2ab+b^2$.",
        r"By symmetry, $$g(u-v)=g(u+v).$$",
        r"As the matrix is a projection, $$v^\top PPv=v^\top Pv.$$",
        r"With unit noise, $$\frac{(a+b)^2}{\sigma^2}=a^2+2ab+b^2.$$",
        r"If $t>0$, then $$h=t^2+t.$$ If $t<0$, then $$h=t^2-t.$$",
        r"As $R$ only turns the rows, $$(AR)(AR)^\top+I=AA^\top+I.$$",
        r"Suppose $q=a^2b+\text{const}$. Then $$2a^2b-q=a^2b+\text{const}.$$",
        r"Put $a=1/7$ and $b=3/11$. Then $$a=a(b+1)-ab=\frac{a(a+b)+ab^2}{a+b+b^2}=0.1429.$$",
        r"Suppose $\mathbb P(W\ge s)\le e^{-2ms^2}$. Likewise, we have $$\mathbb P(-W\ge s)\le e^{-2ms^2}.$$",
        r"Suppose $\|Bz\|^2\le2c\|z\|_1+\|w\|$. Then $$\|Bz\|^2-\|w\|\le c\|z\|_1.$$",
        r"Suppose $V=S+a^2b$. Then $$V=\frac{m}{m-2}(S+a^2b).$$",
        r"By parts, $$\int_Ug(x)Du(x)\,dx=-\int_UDg(x)u(x)\,dx.$$",
        r"Then $$3Mk^2\le Mk^2\cdot c.$$",
        "Two rules:\n\n- $w=\\frac{a^2+b}{c}$, the plain one\n- $w=\\frac{a^2-b}{c}$, the other one",
        r"The share is about $s=a/(b+c$) in each group.",
        r"Then $$R(Q^\top Q)^{-1}Q^\top y=RQ^\top y.$$",
        r"Two steps are $$z=w-t\nabla g(w)$$ and, where it helps, $$z=w-tc\nabla g(w).$$",
        r"Let $D(m,v)=m^2/v+\log v$. With $w=1/v$, this becomes $$D(m,w)=m^2w-\log w.$$",
        r"One is given by $$T(x)=\frac{(x+1)^a-1}{a}+b$$ while the other is given by $$T(x)=\frac{x^a-1}{a}+b.$$",
        r"Suppose $w_t+c_t=u_tb+e_t$. Then $$d+kt+re_{t-1}=d+kt+r(w_{t-1}+c_{t-1}-u_{t-1}b).$$",
        r"Then $$\sqrt{\frac1n\sum_{i=1}^ng(z_i)^2}=\sqrt{\frac1n\|v\|_2^2}.$$",
        r"Under the null, $v_1$ and $v_2$ agree, so $$F=\frac{s_1^2/v_1^2}{s_2^2/v_2^2}=\frac{s_1^2}{s_2^2}.$$",
        r"So $$\mathbb E_\pi[\mathbb E_\theta[L(\theta,\delta(X))]]=\mathbb E[L(\theta,\delta(X))].$$",
        r"Then $u=1/w$. So the passage $u\to w$ is made unseen.",
        r"Thus $$g(x)\approx g(c)+g'(c)(x-c)+\frac12H(c)(x-c)^2.$$",
        r"In particular, $$k=1+r\qquad v=\tfrac32$$ and $$m=e^r\qquad v=\tfrac52$$ are common.",
        "A rule:\n\n- $K=7$: say $d(u)=1$\n- $K=6$: say $d(u)=0$",
    ],
)
def test_context_that_was_not_read_raises_no_alarm(states, text):
    assert "suspect" not in states(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Then $$\|u-v\|_1\le400(\sigma+1).$$",
        r"Then $$\mathbb E[XY]=\mathbb E[X]\,\mathbb E[Y].$$",
        r"Take $s=1$ for now. Then $$s^2(a+b)=sa+sb.$$",
        r"Let $t=400$. Then $$e^{-t^2}a=e^{-t^3}a^2.$$",
        r"Then $$\mathbb E_\theta[X]+1=\mathbb E_0[X]+1.$$",
        r"Let $g$ be $M$-smooth. Then $$\nabla^2g(u)\preceq M^2I.$$",
        r"Suppose $\mathbb E[Y]=0$ and $\mathbb E[XY]=0$. Always $$\mathbb E[XY]^2\le\mathbb E[X^2]\mathbb E[Y].$$",
    ],
)
def test_a_false_link_does_not_pass_on_lucky_instances(states, text):
    assert "holds" not in states(text)


def test_independence_counts_once_it_is_stated(states):
    assert states(r"Let $X$ and $Y$ be independent. Then $$\mathbb E[XY]=\mathbb E[X]\,\mathbb E[Y].$$") == ["holds"]


def test_a_proof_may_not_use_its_own_theorem(states):
    text = "**Theorem.** We have $$a^2+b=c^3.$$\n\n**Proof.** Clearly $$2a^2+2b=2c^3.$$"
    assert states(text)[1] == "fails"


def test_what_a_theorem_supposes_ends_with_it(states):
    claim = r"Then $$|t-1|+t=2t-1.$$"
    text = rf"\begin{{theorem}} Let $t>1$. {claim} \end{{theorem}} {claim}"
    assert states(text, ".tex") == ["holds", "fails"]


def test_a_comment_supplies_what_the_text_leaves_out(states):
    claim = r"Then $$\sum_{i=1}^n(w_i+2w_i)=3.$$"
    assert states(claim) == ["fails"]
    assert states(f"<!-- lemmacheck: assume \\sum_{{i=1}}^nw_i=1 -->\n\n{claim}") == ["holds"]


def test_an_alias_gives_a_name_its_meaning(states):
    claim = r"Then $$2\|v\|_E^2=2\langle v,v\rangle.$$"
    assert states(claim) == ["fails"]
    assert states(f"<!-- lemmacheck: alias \\|\\cdot\\|_E = \\|\\cdot\\|_2 -->\n\n{claim}") == ["holds"]


def test_a_formula_with_a_comment_is_left_to_it(read):
    assert not read("<!-- lemmacheck: ignore -->\n$$1+1=3$$")


def test_definitions_in_a_circle_or_doubling_end_quickly(states):
    doubling = " ".join(f"Put $u_{{{k + 11}}}=u_{{{k + 10}}}+u_{{{k + 10}}}$." for k in range(80))
    assert states(f"Put $a=b+1$ and $b=a+1$. {doubling} Then $$u_{{90}}+a^2=b^3+7.$$") in (["fails"], ["open"])


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a\le X\le b$. Then $$\operatorname{Var}(X)\le(b-a)^2/4.$$",
        r"Let $\|u\|=1$. Then $$\langle u,w\rangle^2\le\|w\|^2.$$",
        r"Put $h=1/\sqrt t$ and $z_{t+1}=z_t-hw_t$. Then $$h\,w_s+z_{s+1}=2z_s-z_s.$$",
        r"Then $$(1-a/b)^t\|z\|^2=\|z\|^2(b-a)^t/b^t.$$",
        r"By the spectral theorem, $S=QDQ^\top$. Then $$(S+\tau I)^{-1}=Q(D+\tau I)^{-1}Q^\top.$$",
        r"Let $X\sim N(m,s^2)$, and let $N(r)$ count. Then $$\mathbb E[X^2]=m^2+s^2.$$",
        r"Put $z_t=r^tz_0$. Then $$(b-a)^t\|z_t\|=\left(\frac{b-a}b\right)^tb^t\|z_t\|.$$",
        r"Then $$\|v_J\|_1+\|v_{J^c}\|_1=\|v\|_1.$$",
        r"Then $$(d-2)^2/(d-2)+2=d$$ for $z\in\mathbb R^d$.",
    ],
)
def test_context_is_read_as_it_is_meant(states, text):
    assert states(text)[-1] == "holds"


def test_a_sum_over_one_variable_of_a_term_in_another_is_suspect(states):
    text = r"Then $$H=\sum_u\sum_vp(u,v)+\sum_ug(u)-\sum_{VARIABLE}g(v).$$"
    assert states(text.replace("VARIABLE", "u")) == ["suspect"]
    assert "suspect" not in states(text.replace("VARIABLE", "v"))


def test_laws_that_rest_on_each_other_do_not_hang(states):
    text = r"Let $U\sim\mathcal N(V,1)$ and $V\sim\mathcal N(U,1)$. Then $$\mathbb E[U+V]+a=2a.$$"
    assert states(text) == ["fails"]


def test_a_slip_shows_across_a_side_that_was_not_read(states):
    assert states(r"Then $$(a+b)^2=a^2\circledast\ldots\circledast\S=a^2+3ab+b^2.$$")[-1] == "suspect"


def test_a_law_keeps_one_convention(states):
    text = r"Let $X\sim\mathrm{Exp}(c)$. Then $\mathbb E[X]=1/c$ and $\mathbb E[X^2]=2/c^2$ and $\mathbb E[X^3]=6%s$."
    assert states(text % "/c^3") == ["holds"] * 3
    assert states(text % "c^3") == ["holds", "holds", "suspect"]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (r"Its density is $$g(y)=\frac1\tau e^{-y/\tau}.$$", "y/", "y"),
        (r"Define the mass function $$g(y)=\frac{m^y}{y!}e^{-m}.$$", "{-m}", "{m}"),
        (r"Suppose that it has density $c^2xe^{-cx}$.", "c^2", "c^3"),
    ],
)
def test_a_density_adds_up_to_one(states, text, old, new):
    assert states(text) == []
    assert states(text.replace(old, new)) == ["suspect"]


def test_a_lipschitz_function_is_no_more_than_that(states):
    given = r"Let each $g_j$ be $L$-Lipschitz. Then "
    assert states(given + r"$$|g_j(u)-g_j(v)|\le L|u-v|.$$") == ["holds"]
    assert states(given + r"$$|g_j(u)-g_j(v)|\le L|u-v|/2.$$") != ["holds"]
    assert states(given + r"$$2g_j((u+v)/2)\le g_j(u)+g_j(v).$$") != ["holds"]


def test_a_set_has_the_same_members_under_any_letter(states):
    assert states(r"Then $$\sup_{u\in T}2\|u\|=2\sup_{u\in T}\|u\|.$$") == ["holds"]
    assert states(r"Then $$\sup_{u\in T}\|u\|=\sup_{v\in V}\|v\|.$$") != ["holds"]


def test_a_function_is_no_entropy_beside_a_metric_entropy(states):
    text = r"We bound the entropy of each $h$. Then $$h(x_1)+h(x_1)\le2|h(x_1)|.$$ Also $$h(X,Y)\le h(X)+h(Y).$$"
    assert states(text) == ["holds", "fails"]


@pytest.mark.parametrize(
    ("before", "bound", "alarms"),
    [
        ("", r"\sigma\sqrt{d/n}", 1),
        ("", r"\sigma\sqrt{(d+t)/n}", 0),
        (r"Choose $\tau=\sqrt{t/n}$.", r"2\tau", 0),
        (r"Suppose $n\ge8t$.", r"\sigma", 0),
    ],
)
def test_a_bound_pays_for_its_probability(states, before, bound, alarms):
    text = rf"{before} Then $$\|W\|\le{bound}$$ with probability at least $1-e^{{-t}}$."
    assert states(text).count("suspect") == alarms


def test_a_substitution_reaches_the_probability(states):
    text = r"So $$W\le t$$ with probability $1-e^{-t^2}$. Replacing $t$ by $\sqrt t$ gives $$W\le\sqrt t$$"
    assert "suspect" not in states(text + r" with probability $1-e^{-t}$.")
    assert states(text + r" with probability $1-e^{-t^2}$.").count("suspect") == 1


def test_a_display_that_ends_a_theorem_belongs_to_it(read):
    text = '<div class="theorem"><p>Theorem 1. For $a>0$,</p></div><p>$$a+1/a\\ge2.$$</p>'
    assert [link.is_stated for link in read(text, ".html")] == [True]


def test_a_matrix_whose_pseudoinverse_is_taken_may_be_singular(states):
    assert states(r"Let $S\in\mathbb R^{p\times p}$. Then $$v^\top SS^+Sv=v^\top Sv.$$") == ["holds"]
    assert states(r"Let $S\in\mathbb R^{p\times p}$. Then $$v^\top S^+Sv=v^\top v.$$") != ["holds"]


def test_an_optimum_whose_data_would_move_with_it_is_no_premise(states):
    text = r"""Let $A\in\mathbb R^{n\times p}$ and $y=Aw+u$. We have
    $$\hat w=\arg\min_w\left\{\|y-Aw\|^2+s\|w\|^2\right\}=(A^\top A+sI)^{-1}A^\top y.$$
    Then $$(A^\top A+sI)^{-1}A^\top y=2(A^\top A+sI)^{-1}A^\top(Aw+u).$$"""
    assert states(text)[-1] == "suspect"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (r"A function $g$ is convex if $\nabla^2g(u)\succeq0$.", "succeq", "preceq"),
        (r"We say that $g$ is convex if for all $u,v$, $$g(v)\ge g(u)+\nabla g(u)^\top(v-u).$$", r"\ge", r"\le"),
        (r"A function $g$ is $K$-Lipschitz if $$|g(u)-g(v)|\le K\|u-v\|.$$", r"\le", r"\ge"),
    ],
)
def test_a_criterion_may_not_point_the_wrong_way(states, text, old, new):
    assert states(text) == []
    assert states(text.replace(old, new)) == ["suspect"]
