"""Integrals and limits."""

from proof.statements import twins, unproved

CASES = [
    (r"\int_0^\infty x^2e^{-ax}\,dx=2/a^3", "a>0", "a>0", r"a\ne0"),
    (r"\int_{-\infty}^\infty e^{-ax^2+bx}\,dx=\sqrt{\pi/a}\,e^{b^2/(4a)}", "a>0", "4a", "2a"),
    (r"\int_0^\delta u^{-1/4}\,du=\frac43\delta^{3/4}", r"\delta>0", "43", "34"),
    (r"\int_1^\infty x^{-a}\,dx=\frac1{a-1}", "a>1", "a>1", r"a\ne1"),
    (r"\int_0^\infty x^{-a-1}e^{-b/x}\,dx=\Gamma(a)/b^a", "a>0; b>0", "/b^a", "b^a"),
    (r"\int_0^1x^{a-1}(1-x)^{b-1}\,dx=\frac{\Gamma(a)\Gamma(b)}{\Gamma(a+b)}", "a>0; b>0", "a+b", "a+b+1"),
    (r"\int_0^\pi\sin x\,dx=2", "", "=2", "=1"),
    (r"\int_1^a\log x\,dx=a\log a-a+1", "a>1", "+1", ""),
    (r"\int_a^b\frac1{x^2}\,dx=\frac1a-\frac1b", "0<a<b", "0<a<b", "a<0<b"),
    (r"\lim_{t\to\infty}\frac{st^2}{s+t^2}=s", "s>0", "=s", "=1"),
    (r"\lim_{x\to0}\frac{\sin x}x=1", "", r"\sin x", r"|\sin x|"),
    (r"\lim_{n\to\infty}(1+x/n)^n=e^x", "", "1+", "1-"),
    (r"\lim_{t\to\infty}e^{-at}=0", "a>0", "a>0", r"a\ge0"),
]
FALSE = [
    r"\lim_{t\to\infty}\frac{(a-b)t}{(a-b)t+1}=1;a\ge b",
    r"\int_{-1}^1\frac1x\,dx=0",
]

test_proved_but_not_its_false_twin = twins(CASES)
test_rules_keep_to_their_conditions = unproved(FALSE)
