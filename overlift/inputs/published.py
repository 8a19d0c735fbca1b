"""Facts about the two public data sets whose layouts overlift recognises."""

from datetime import date
from typing import NamedTuple

from overlift.settings import Window


class Download(NamedTuple):
    name: str
    address: str
    size: int
    sha256: str


CREDITS = {
    "upworthy": "The Upworthy Research Archive, by Matias, Munger, Aubin Le Quere and Ebersole (2021), "
    "https://osf.io/jd64p/, CC BY 4.0.",
    "asos": "The ASOS Digital Experiments Dataset, by Liu, Cardoso, Couturier and McCoy (2021), "
    "https://osf.io/64jsb/, CC BY 4.0.",
}
# The maintainers withdrew these months from causal use: doi 10.1038/s41597-024-03600-w.
UPWORTHY_BAD_WINDOW = Window(date(2013, 6, 25), date(2014, 1, 10))
UPWORTHY_FILES = [
    Download(
        "upworthy-archive-exploratory-packages-03.12.2020.csv",
        "https://osf.io/download/3vqmp/",
        14_260_949,
        "8368313b060f4015a0c6fb34e6d788163cee29554144aba9390b14922eb9d8ce",
    ),
    Download(
        "upworthy-archive-confirmatory-packages-03.12.2020.csv",
        "https://osf.io/download/vy8mj/",
        66_517_697,
        "b2a88288c88f2b67d40413c9bdbebe79a1c0b5d9a9354180549f59f3bfff685f",
    ),
    Download(
        "upworthy-archive-holdout-packages-03.12.2020.csv",
        "https://osf.io/download/ynf3k/",
        14_174_776,
        "93832660b831aca16bbe314c60dba4a6815b0a5f9cdded1217671cfbfa5186ea",
    ),
]
