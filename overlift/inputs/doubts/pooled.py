"""Are the values of a column experiments, although their arms and shares match?"""

import math
import re
from collections import defaultdict
from itertools import groupby

from overlift.inputs.doubts import names
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.sample import BLOCKS, Cells
from overlift.inputs.roles import is_outcome

MOST_VALUES = 50
FEWEST_UNITS = 100  # In an arm, before its mean is compared.
COMPARED_ROWS = 100_000
COMPARED_METRICS = 3
TELLING_Z = 4.0  # Chance gives more about once in 30,000 tries.
_TEST_WORDS = (
    r"exp|expt|xp|experiment\w*|exp[ée]rience|esperimento|teste?|ab|abt|abtest|versuch|prueba|тест|эксперимент"
)
_TICKET = re.compile(r"(?!SKU)[A-Z]{3,}-\d+\b.*")
_CODE = re.compile(r"[A-Z]{1,3}|[a-z]{2}([-_][A-Za-z]{2})?|(?i:true|false|yes|no|0|1)|[\d<>+\s-]+[-+][\d\s]*")
_TRAITS = (
    r"land|pays|pa[ií]s|paese|страна|国家?|market|ger[äa]te?\w*|appareil|dispositivo|устройство|デバイス|设备|navigateur"
    r"|navegador|kanal|canale?|sprache|langue|idioma|geschlecht|stadt|ville|ciudad|segment|category|sku|product|zip"
)


def is_trait(column: Cells) -> bool:
    """By its name, or by values such as mobile and desktop, DE and FR, or 18-24."""
    return names.has(column.name, _TRAITS) or bool(names.families(column.counts)) or column.all_match(_CODE)


def is_named_as_experiments(column: Cells) -> bool:
    kinds = r"|campaign|kampagne|campagne|campaña|feature|study|initiative|hypothesis|idea|project|rollout|mailing|施策"
    is_other = column.are_flags or names.has(column.name, "utm|acquisition|source|type|group|years?|level")
    return names.has(column.name, "experiment|exp|ab test") or (
        names.has(column.name, _TEST_WORDS + kinds) and not is_other
    )


def are_keys(column: Cells) -> bool:
    """Such as exp_001_checkout, "Pricing test" or GROW-101."""
    keys = [
        value
        for value in column.counts
        if _TICKET.fullmatch(value)
        or re.search("テスト|実験|实验|실험", value)
        or (names.has(value, _TEST_WORDS) and " " in names.words(value))
    ]
    return len(keys) > len(column.counts) / 2


def lie_in_blocks(evidence: Evidence, column: Cells) -> bool:
    """As when exports are pasted one below another. The rows may then have been sorted by arm."""
    sizes = sorted(column.counts.values())
    if sizes[len(sizes) // 2 - 1] < 20 or evidence.rows < FEWEST_UNITS * len(sizes) or sum(sizes[:-1]) < 50:
        return False
    runs = sum(1 for _ in groupby(filter(None, column.values)))
    return runs <= min(len(sizes) * len(set(evidence.arms)) + BLOCKS, sum(sizes[:-1]) / 5)


def effects_differ(evidence: Evidence, column: Cells) -> bool:
    """Both as differences and as ratios, since a trait that only moves the base rate makes one of them differ."""
    named = [each.position for name, each in evidence.values.items() if name]
    outcomes = [at for at in named if at != column.position][:COMPARED_METRICS]
    is_amount = column.are_numbers and is_outcome(column.name)
    if is_amount or not outcomes or len(column.counts) > MOST_VALUES or evidence.rows < 4 * FEWEST_UNITS:
        return False
    rows = evidence.run("evidence/means", part=evidence.part, at=column.position, outcomes=outcomes, rows=COMPARED_ROWS)
    contrasts = defaultdict(list)
    usable = [row for row in rows if row[3] >= FEWEST_UNITS and 0 < (row[5] or 0) < math.inf]
    for (outcome, _), group in groupby(usable, key=lambda row: row[:2]):
        (first, base, noise), *others = [(arm, mean, variance / units) for _, _, arm, units, mean, variance in group]
        for arm, mean, error in others:
            difference = (mean - base, error + noise)
            ratio = (math.log(mean / base), error / mean**2 + noise / base**2) if mean * base > 0 else difference
            contrasts[outcome, first, arm].append((difference, ratio))
    return any(
        min(_disagreement(scale) for scale in zip(*found, strict=True)) > TELLING_Z
        for found in contrasts.values()
        if found[1:]
    )


def _disagreement(effects: tuple[tuple[float, float], ...]) -> float:
    """Cochran's Q of effects with their variances, as a z-score by Wilson and Hilferty's cube root."""
    pooled = sum(effect / variance for effect, variance in effects) / sum(1 / variance for _, variance in effects)
    q, degrees = sum((effect - pooled) ** 2 / variance for effect, variance in effects), len(effects) - 1
    return (math.cbrt(q / degrees) - 1 + 2 / (9 * degrees)) / math.sqrt(2 / (9 * degrees))
