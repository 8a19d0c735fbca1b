"""What the name of an arm, a metric or a segment suggests."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache


@cache
def words(name: str) -> str:
    """A name in lower case, with one space between its words, as in `page load ms` for pageLoad_ms."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def has(name: str, pattern: str) -> bool:
    """Whether the pattern is a whole word, or run of words, in the name."""
    return bool(re.search(rf"\b(?:{pattern})\b", words(name)))


_CONTROL = (
    "control|ctrl|ctl|baseline|original|controlgroup|kontrolle?|kontrollgruppe|contr[oô]le|controllo|t[ée]moin"
    "|kontrola|контроль|контрольная|对照组?|対照群?|コントロール|대조군"
)
_FILLER = r"group|grupo|groupe|gruppo|de|di|arm|variant|variation|version|page|cell|bucket|experience|the|[a-z]|\d+"
_UNCHANGED = (
    "off|false|no|none|disabled|hold ?(?:out|back)|default|old|current|existing|legacy|placebo|champion|status quo"
    "|bau|untreated|unexposed|no treatment|base"
)
_TREATED = "treatment|treat|treated|test|challenger|new|exp|experiment|experimental"


def usual_controls(arms: Collection[str]) -> list[str]:
    """The arms that the strongest convention among them makes a control."""
    spelled = {words(arm) for arm in arms}

    def is_plainly(arm: str, pattern: str) -> bool:
        return bool(re.fullmatch(rf"((?:{_FILLER}) )*(?:{pattern})( (?:{_FILLER}))*", words(arm)))

    def is_tagged(arm: str) -> bool:
        """As in checkout_control or "Blue (control)", but not "control panel" or "non-control"."""
        pieces = map(words, re.split(r"[^\w ]|_", arm))
        is_a_piece = any(re.fullmatch(rf"(?:{_CONTROL})( (?:{_FILLER}))*", piece) for piece in pieces)
        has_rival = has(arm, _CONTROL) and any(has(other, _TREATED) for other in arms if other != arm)
        return (is_a_piece or has_rival) and not has(arm, "no|non|not|vs|" + "treatment|challenger")

    def is_first(arm: str) -> bool:
        """A beside B, 0 beside 1, "Variant A" or "A: blue", but not "treatment A" or "1.0"."""
        if found := re.fullmatch(r"((?:[^\W\d]+ )*)([a0])", words(arm)):
            second = found[1] + {"a": "b", "0": "1"}[found[2]]
            is_bare = re.fullmatch(rf"((?:{_FILLER}) )?", found[1]) and not re.fullmatch(r"-?0\.\d+|-0", arm)
            return bool(is_bare or (second in spelled and not has(found[1], _TREATED)))
        return arm == "0.0" or bool(re.match(r"(?i)((variant|variation|version|group) )?a ?[-:(_\u2013]", arm))

    conventions = [
        lambda arm: words(arm) == "control",
        lambda arm: is_plainly(arm, "control|ctrl"),
        lambda arm: is_plainly(arm, _CONTROL),
        is_tagged,
        lambda arm: is_plainly(arm, _UNCHANGED),
        lambda arm: words(arm) == "c" and all(re.fullmatch(r"c|t( \d+)?", other) for other in spelled),
        is_first,
    ]
    return next(filter(None, ([arm for arm in sorted(arms) if holds(arm)] for holds in conventions)), [])


def mentions_control(column: str) -> bool:
    return has(column, _CONTROL) and not has(column, "no|non|not")


def names_a_control(names: Collection[str]) -> bool:
    """Whether one of them says so in a word. A lone A or 0 could be anything."""
    return any(has(name, _CONTROL) for name in usual_controls(names))


@cache
def is_placeholder(arm: str) -> bool:
    """What tools write for units that were in no arm, or in several."""
    return bool(
        re.fullmatch("multiple( variants| exposures)?|not set|null|undefined|unassigned|unknown|n a", words(arm))
    )


@cache
def is_whole(name: str) -> bool:
    """Whether an arm or a segment is named as the total of the others."""
    pattern = r"(grand )?totals?|overall|everyone|combined|(.* )?top ?line|all( (users|visitors|traffic|\w+s))?"
    return bool(re.fullmatch(pattern, words(name)))


_BAD = (
    r"churn\w*|attrition|errors?|errored|fail(s|ed|ures?)?|crash\w*|bounce[sd]?|refund\w*|unsub\w*|latency|cancel\w*"
    r"|complain\w*|abandon\w*|uninstall\w*|time ?outs?|charge ?backs?|fraud\w*|spam|defects?|drop ?(offs?|outs?)"
    r"|opt(ed)? ?outs?|delays?|wait(ing)?|downtime|rebuffer\w*|buffering|disputes?|downgrade[sd]?|no ?shows?|costs?"
    r"|support (tickets?|contacts?|calls?|requests?)|(page )?load(ing)? (time|ms|seconds)|page load"
    r"|(response|render) time|time to \w+|ttfb|lcp|fcp|inp|cls|cac|cpa|cpc|exit rate|rage clicks?|deactivat\w*"
)
_UNDOES = (
    r"free|no|non|not|never|without|zero|saved?|saves|prevent\w*|avoid\w*|recover\w*|resolved|fixed|reduc\w*|savings?"
    r"|won ?back|win ?backs?|net|after|minus|less|excl\w*|deflect\w*"
)
_GOOD = r"conver\w*|purchas\w*|revenue|clicks?|sign ?ups?|success\w*|retention|retained|views?|opens?|profit|margin"


def direction(metric: str) -> str | None:
    """Which way is good. None where the name points both ways."""
    if not (bad := re.search(rf"\b(?:{_BAD})\b", words(metric))):
        return None if has(metric, "returns|return rate|returned|defaults?|defaulted") else "higher"
    rest = words(metric).replace(bad[0], " ", 1)
    rest = re.sub(r"\bfree (trial|plan|tier|shipping)|\b(after|net) (\d+|churn|$)|\bper .*", " ", rest)
    if bad[0].startswith("time to"):
        return "higher" if has(bad[0].removeprefix("time to"), _BAD) else None if has(rest, _BAD) else "lower"
    if has(rest, "to|until|before|between"):
        return None
    if has(rest, "net|after|less") and not has(rest, _GOOD + "|sales|orders|gmv"):
        return "lower"
    if has(rest, _UNDOES):
        return "higher"
    # An error in a purchase is bad, but a purchase from the error page is not.
    is_last = re.search(rf"\b(?:{_BAD})( (rate|count|ms|p \d+))?$", words(metric))
    return None if has(rest, _GOOD) and not is_last else "lower"


def lead_order(metric: str) -> tuple[bool, ...]:
    """Sorts first the metrics whose names make them likely goals."""
    return (
        not metric.lower().startswith("conver"),
        not re.search("(?i)conver|purchas|order|revenue|spend|sale|sign.?up|click|bought", metric),
    )


_FAMILIES = (
    "mobile|desktop|tablet",
    "new|returning|existing",
    "ios|android|windows",
    "chrome|safari|firefox",
    "male|female|men|women",
    "organic|paid|direct",
)


def families(segments: Collection[str]) -> list[list[str]]:
    """The known ways of dividing everyone that these segments use, such as by device and by tenure."""
    found = [[each for each in segments if re.fullmatch(rf"({kind})( \w+s)?", words(each))] for kind in _FAMILIES]
    return [family for family in found if family[1:]]


def describes_units(column: str) -> bool:
    """Whether a column's name says that it holds a trait of each unit, and so is no experiment."""
    traits = "browser|device|platform|os|country|region|city|state|locale|language|gender|sex|age|channel|source"
    return has(column, traits + "|tenure|tier|plan|status|weekday|day of week")
