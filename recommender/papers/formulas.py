"""Tell mathematics from other LaTeX, which can read files or redefine the reader's document."""

import re

_COMMANDS = frozenset(
    """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu
    nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    aleph ell hbar imath jmath wp Re Im partial nabla infty emptyset varnothing prime top bot angle
    forall exists neg lnot triangle square Box diamond sharp flat natural dagger ddagger checkmark
    clubsuit diamondsuit heartsuit spadesuit ldots cdots vdots ddots dots colon
    pm mp times div cdot ast star circ bullet oplus ominus otimes oslash odot cap cup sqcap sqcup
    wedge vee land lor setminus backslash ltimes rtimes boxplus boxtimes
    le leq leqslant ge geq geqslant ne neq ll gg sim simeq approx cong equiv propto asymp doteq
    lesssim gtrsim triangleq coloneqq prec preceq succ succeq subset subseteq subsetneq supset
    supseteq sqsubseteq in notin ni not mid nmid parallel perp models vdash dashv
    to gets mapsto rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow uparrow
    downarrow longrightarrow longleftarrow Longrightarrow hookrightarrow rightleftharpoons nearrow
    searrow implies iff
    sum prod coprod int iint oint bigcup bigcap bigoplus bigotimes bigvee bigwedge
    arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
    limsup ln log max min Pr sec sin sinh sup tan tanh bmod pmod mod limits nolimits
    frac dfrac tfrac nicefrac binom choose over sqrt overline underline overbrace underbrace
    overset underset stackrel overrightarrow hat widehat tilde widetilde bar vec dot ddot check
    breve acute grave
    left right middle big Big bigg Bigg bigl bigr Bigl Bigr langle rangle lfloor rfloor lceil rceil
    lbrace rbrace lbrack rbrack vert Vert lvert rvert lVert rVert
    mathbb mathbbm mathbf mathcal mathfrak mathit mathrm mathscr mathsf mathtt mathop mathbin
    boldsymbol bm pmb operatorname text textbf textit textrm textsc textsf texttt textnormal emph
    mbox rm bf it cal sf tt displaystyle textstyle scriptstyle quad qquad
    """.split()  # noqa: SIM905
)
_SIGNS = frozenset("{}|,;:! %&#_$")


def is_mathematics(formula: str) -> bool:
    """Whether it uses known commands only. TeX reads ^^5c as a backslash, so that is none."""
    names = re.findall(r"\\([a-zA-Z]+|.?)", formula, re.S)
    return "^^" not in formula and all(name in _COMMANDS or name in _SIGNS for name in names)
