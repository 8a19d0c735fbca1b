"""What the name of an arm, a metric or a segment suggests."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

from overlift.inputs.doubts import languages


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
    "|bau|business as usual|untreated|unexposed|no treatment|base"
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
        lambda arm: re.sub("^(old|current|existing|original|legacy) ", "new ", words(arm)) in spelled - {words(arm)},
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
    none = "not (set|enrolled|assigned|in [a-z]+)|null|undefined|unassigned|unknown|n a|ineligible"
    return bool(re.fullmatch(f"multiple( variants| exposures)?|{none}", words(arm)))


@cache
def is_rollout(arm: str) -> bool:
    """What mailing tools call the rest of the list, which gets the winner once the test is over."""
    return has(arm, r"winner|winning|remainder|remaining|roll ?out|final send|rest of \w+")


@cache
def is_whole(name: str) -> bool:
    """Whether an arm or a segment is named as the total of the others."""
    pattern = r"(grand )?totals?|overall|everyone|combined|(.* )?top ?line|all( (users|visitors|traffic|\w+s))?"
    return bool(re.fullmatch(pattern, words(name)))


_WAIT = "(?:time|days|hours|minutes|seconds|weeks) to"
_BAD = (
    r"churn\w*|attrition|errors?|errored|fail(s|ed|ures?)?|crash\w*|bounce[sd]?|refund\w*|unsub\w*|latency|cancel\w*"
    r"|complain\w*|abandon\w*|uninstall\w*|time ?outs?|charge ?backs?|fraud\w*|spam\w*|defects?|drop ?(offs?|outs?)"
    r"|opt(ed)? ?outs?|delays?|wait(ing)?|downtime|rebuffer\w*|buffering|disputes?|downgrade[sd]?|no ?shows?|costs?"
    r"|support (tickets?|contacts?|calls?|requests?)|(page )?load(ing)? (time|ms|seconds)|page load"
    rf"|(response|render) time|{_WAIT} \w+|ttfb|lcp|fcp|inp|cls|cac|cpa|cpc|exit rate|deactivat\w*"
    r"|tickets? (opened|raised|filed)|[45] xx|exceptions?|incidents?|outages?|bugs?|retries|violations?|escalations?"
    r"|anrs?|stalls?|rage (clicks?|quits?)"
    rf"|{languages.BAD}"
)
_UNDOES = (
    r"free|no|non|not|never|without|zero|saved?|saves|prevent\w*|avoid\w*|recover\w*|resolved|fixed|reduc\w*|savings?"
    r"|won ?back|win ?backs?|net|after|minus|less|excl\w*|deflect\w*"
)
# Beside any other word, one of these may make a bad thing of it.
_DOUBTFUL = (
    r"returns|return rate|returned|default(s|ed)?|late|lost|loss(es)?|lapsed?|miss(ed|es|ing)|block(s|ed)?|reject\w*"
    r"|declin\w+|deni\w+|slow\w*|broken|damaged?|stuck|negative|bad|poor|wrong|invalid|dead|deaths?|died|mortality"
    r"|overdue|delinquen\w+|arrears|debt|dormant|inactive|idle|stale|expired|delet\w+|remov\w+|reported|flagged"
    r"|dis(like|miss|abl|connect|satisf)\w*|un(follow|paid|resolved|deliver|success|answered|happy|filled)\w*"
    r"|mutes?|muted|skip\w*|thumbs down|down ?votes?|detractors?|stock ?outs?|out of stock|(zero|no) results?|empty"
    r"|re(admi|open|work|laps)\w+|quits?|left|leav\w+|exit(s|ed)?|drop(s|ped)?|paus\w+|stop(s|ped)?|absen\w+|waste\w*"
    r"|abus\w+|risk|fees?|penalt\w+|expenses?|discounts?|effort|friction|lag|freezes?|hangs?|queue\w*|tickets?"
    r"|contact rate|hid(e|es|den)|rank|position"
    r"|eta|(handle|handling|delivery|resolution|startup|start|boot|lead|cycle|checkout|completion|processing)"
    r" (time|minutes|days|hours|seconds)"
)
_GOOD = r"conver\w*|purchas\w*|revenue|clicks?|sign ?ups?|success\w*|retention|retained|views?|opens?|profit|margin"
_AMOUNTS = (
    r"revenue|spend|spent|sales?|amount|price|profit|margin|gmv|value|total|sum|count|num|n|quantity|qty|items?|order(s|ed)?"
    r"|purchas\w*|clicks?|\w*views?|visits?|sessions?|bookings?|transactions?|donat\w+|gifts?|tips?|payments?|paid|income"
    rf"|earnings|costs?|refunds?|errors?|tickets?|usd|eur|gbp|ltv|arpu|mrr|conver\w*|{languages.AMOUNTS}"
)
_ACTS = (
    r"sign(ed)? ?ups?|subscri\w+|regist\w+|open(s|ed)?|click\w*|purchas\w*|bought|buy(s|ers)?|install\w*|activat\w+"
    r"|add(ed|s)? to carts?|checkouts?|upgrade[sd]?|renew\w*|leads|booked|complet\w+"
)
_WELCOME = (
    rf"{_GOOD}|{_AMOUNTS}|{_ACTS}|{languages.GOOD}|yes|visited|engage\w*|active|ctr|cvr|aov|nps|csat|ratings?|scores?"
    r"|satisf\w+|likes?|shares?|downloads?|plays?|watch\w*|respon(se|ded)|outcome|metric|result|goal|kpi|mean"
    r"|wins?|won|confirm\w*|days|minutes|finish\w*|submit\w*|accept\w*|enrol\w*|applied|replie[sd]|posts?|searches"
    r"|primary|main|target|north star|driver|proxy|dwell|spent|time (on|in) \w+|logins?|messages?|rounds?|follows?"
)
_UNIT = r"( (ms|millis\w*|s|secs?|seconds|minutes|days|p \d+|avg|mean|\d+))*"


def _is_plain(metric: str) -> bool:
    """A usual goal, or a bare label such as `m`, `y2` or `low`. These spare compiling the long patterns."""
    return bool(re.fullmatch(rf"(?:{_GOOD}|orders|sessions|metric|[a-z]|low|high)?[ \d]*", words(metric)))


def is_known(metric: str) -> bool:
    """Whether the name says what kind of thing it is, or at least hides nothing."""
    return _is_plain(metric) or has(metric, _WELCOME) or has(metric, _BAD)


def is_english_arm(column: str) -> bool:
    usual = r"arms?|variants?|variations?|groups?|treat\w*|test\w*|exp|experiment\w*|branch|bucket|condition|version"
    return has(column, usual + r"|cell|segment|cohort|ab|split|assign\w+|file|folder|sheet|name|label|page|[a-z]")


def is_measurement(metric: str) -> bool:
    """Whether it is a wait, a score or a rating: no value is not 0, and two values don't add up."""
    kinds = (
        rf"latency|ttfb|lcp|fcp|inp|cls|(load|loading|response|render) time|load(?= ms)|{_WAIT} .+"
        r"|nps|csat|rating|score|satisfaction|rank|position"
        r"|ladezeit|laadtijd|laten(z|cia|ce|za)|t(ie|e)mpo de carga|temps de chargement|bewertung"
    )
    is_counted = has(metric, "total|sum|count|num|n|is|has|did|gave|left")
    return bool(re.search(rf"\b({kinds}){_UNIT}$", words(metric))) and not is_counted


def is_duration(metric: str) -> bool:
    """Whether 00:05:43 under this name is a length of time, and not a time of day."""
    kinds = r"handl\w+|talk|hold|wait|watch|response|resolution|session|engagement|dwell|load|completion|reading"
    return has(metric, rf"duration|length|elapsed|aht|dauer|dur[ée]e|duraci[oó]n|time (on|to|in|spent)|({kinds}) time")


def may_be_per_event(metric: str) -> bool:
    """Whether it is a length of time or a rate, which one team adds up for each user and another averages."""
    is_total = has(metric, r"total|sum|spent|watch\w*|listen\w*|play\w*|engage\w*")
    times = "duration|time|ms|secs?|seconds|mins?|minutes|hrs|hours|days|delay|wait|eta|lag"
    rates = "rate|ratio|pct|percent|avg|average|mean|median|aov|ctr|cvr|speed|depth|unit price"
    return has(metric, f"{times}|{rates}") and not is_total


def adds_up(metric: str) -> bool:
    """Whether it is an amount or a count, of which nothing is 0."""
    return has(metric, f"{_AMOUNTS}|{_ACTS}") and not may_be_per_event(metric)


def may_be_summed(metric: str, holds_counts: bool) -> bool:
    """Whether a unit's rows plainly add up. A balance or a level does not, and nor may a name that is unknown."""
    head = re.sub(r"( (\d+|[a-z]))*$", "", words(metric)).rpartition(" ")[2]  # As `size` is in order_size_7d.
    is_plain = is_known(head) or has(head, _DOUBTFUL) or is_money(metric)
    is_plain = is_plain or (is_count(metric) and (is_known(metric) or has(metric, _DOUBTFUL)))
    return (holds_counts or is_plain) and not may_be_per_event(metric)


def is_count(metric: str) -> bool:
    """Whether it is named as a number of things, as `orders` is and `ordered` is not."""
    return has(metric, r"count|num|n|total|quantity|qty|\w+[^su]s") or is_money(metric)


def is_money(metric: str) -> bool:
    money = r"revenue|spend|spent|sales?|amount|price|profit|margin|gmv|value|total|subtotal|paid|payments?|mrr|ltv"
    return has(metric, rf"{money}|umsatz|betrag|importe|ingresos?|montant|receita|valor|売上|金額")


def is_void(value: str) -> bool:
    """Whether a status says that an amount was never earned, or was paid back."""
    void = r"cancell?(ed|ation)|refund(ed)?|failed|declined|void(ed)?|return(ed)?|rejected|revers(ed|al)|charge ?back"
    void += r"|unpaid|dispute|credit (note|memo)|storn(o|iert)|retoure|gutschrift|erstattung|annul[ée]e?|cancelad[oa]"
    return bool(
        re.fullmatch(
            rf"((?!(not|partially|partly) )\w+ )?({void}|reembols\w+|rembours\w+|キャンセル|返金)", words(value)
        )
    )


def is_outcome_word(value: str) -> bool:
    return has(value, f"{_ACTS}|{_GOOD}|{_BAD}|orders?|sessions?|visits?")


def counts_units(column: str) -> bool:
    """Whether a column of per-arm rows is named as the units that did something, good or bad."""
    other = rf"{_WAIT}|per|total|costs?|cac|cp[ac]|value|amount|revenue|usd|eur|gbp|id|sd|std|sum|mean|pre|delay"
    is_other = has(column, other) or is_measurement(column) or may_be_per_event(column)
    return has(column, f"{_ACTS}|{_BAD}") and not is_other and direction(column) is not None


def direction(metric: str, needs_proof: bool = False) -> str | None:
    """Which way is good. None where the name points both ways, or is unknown and can't be taken on trust."""
    if _is_plain(metric):
        return "higher"
    if words(metric) == "no":
        return "lower"
    if not (bad := re.search(rf"\b(?:{_BAD})\b", words(metric))):
        is_unknown = (needs_proof or not words(metric).isascii()) and not is_known(metric)
        return None if is_unknown or has(metric, _DOUBTFUL) else "higher"
    if has(metric, languages.UNDOES):
        return None
    rest = words(metric).replace(bad[0], " ", 1)
    rest = re.sub(r"\bfree (trial|plan|tier|shipping)|\b(after|net) (\d+|churn|$)|\bper .*", " ", rest)
    if re.match(_WAIT, bad[0]):
        return "higher" if has(bad[0].split()[-1], _BAD) else None if has(rest, _BAD) else "lower"
    if has(rest, "to|until|before|between"):
        return None
    if has(rest, "net|after|less") and not has(rest, _GOOD + "|sales|orders|gmv"):
        return "lower"
    if has(rest, _UNDOES):
        return "higher"
    # An error in a purchase is bad, but a purchase from the error page is not.
    *_, last = re.finditer(rf"\b(?:{_BAD})\b", words(metric))
    is_last = re.fullmatch(r"( (rate|count|ms|p \d+))?", words(metric)[last.end() :])
    return None if has(rest, _GOOD) and not is_last else "lower"


def lead_order(metric: str) -> tuple[bool, ...]:
    """Sorts first the metrics whose names make them likely goals."""
    return (
        direction(metric) == "lower",
        not metric.lower().startswith("conver"),
        not re.search("(?i)conver|purchas|order|revenue|spend|sale|sign(ed)?.?up|click|bought", metric),
        not is_known(metric),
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


def is_trait(column: str) -> bool:
    """Whether a column of numbers describes a person, and so is no outcome."""
    traits = "educ|education|married|marital status|nodegree|race|ethnicity|black|hispanic|male|female|birth ?year"
    traits += "|(monthly|annual|yearly|household) income|credit score|(no|number) of employees|company size"
    return bool(re.fullmatch(rf"(is )?({traits}|{languages.TRAITS})|age of .*", words(column)))


def marks_unwanted(column: str) -> bool:
    """Whether a flag of this name marks rows that are no real units."""
    kinds = r"bot|crawler|internal|employee|staff|qa|test (user|account|order)|duplicate|excluded?|invalid|outlier"
    return bool(re.fullmatch(rf"(is )?(suspected )?({kinds})( (user|account|traffic))?( flag)?|is test", words(column)))


def is_no_outcome(column: str) -> bool:
    """Whether a column of numbers is a trait, a warning, or something from before the experiment."""
    starts = r"^(past|prior|previous|prev|baseline|historic(al)?)"
    is_earlier = has(column, rf"{starts}|(prior|baseline|before( (test|exp\w+))?)$|pre ?(period|test|exp\w*)")
    is_earlier = is_earlier or has(column, r"(prior|previous|prev|pre) \d+ (d|days?|w|weeks?|m|months?)")
    return is_earlier or is_trait(column) or marks_unwanted(column)


def identifies_people(column: str) -> bool:
    people = "user|seat|member|person|player|student|pupil|patient|employee|subscriber|contact|customer|visitor"
    people += (
        "|donor|shopper|guest|rider|driver|learner|reader|recipient|participant|respondent|subject|client|lead|cust"
    )
    people += "|buyer|applicant|candidate|borrower|passenger|viewer|listener"
    ids = rf"(({people}) )?e ?mail( address)?|({people})( ?(id|key|name|number|no|hash|uuid))?|{languages.PEOPLE}"
    return bool(re.fullmatch(ids, words(column)))


def describes_units(column: str) -> bool:
    """Whether a column's name says that it holds a trait of each unit, and so is no experiment."""
    traits = "browser|device|platform|os|country|region|city|state|locale|language|gender|sex|age|channel|source"
    return is_trait(column) or has(column, traits + "|tenure|tier|plan|status|weekday|day of week")
