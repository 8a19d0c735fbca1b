"""All of overlift's guessing about an input. A name proposes a reading, and the data must bear it out.

A doubt is a function that takes evidence and yields Questions. It yields none if the reading holds, one with a single
option if the data shows another reading, and one with several if only the user can tell. The evidence comes from a
sample of the cells, or from a query in sql/reading/evidence. loading.py and interpreting.py call the doubts.

| names.py      | what the name of an arm, metric or segment suggests, with languages.py  |
| roles.py      | which column plays a role that no name fills                            |
| layouts.py    | layouts that no option can read: arms in columns, and nested records    |
| columns.py    | whether each column is what its name suggests                           |
| ignored.py    | whether a column that has no role matters                               |
| pooled.py     | whether such a column holds experiments whose arms and shares match     |
| tallies.py    | rows that count the units with one outcome, or at one step of a funnel  |
| tables.py     | whether files, folders or sheets are experiments or arms                |
| totals.py     | per-arm rows that repeat, overlap or sum each other                     |
| arms.py       | strays, totals and spellings among the arms                             |
| controls.py   | which arm is the control                                                |
| times.py      | how rows add up over time, and names that were used twice               |
| metrics.py    | which metric leads, and what it is counted over                         |
| priorities.py | the roles that a column gives metrics, and flags that are no goals      |
| directions.py | which way is good, where a column says so or the name does not          |
| conditions.py | rows and cells that may not count, and outcomes that are not numbers    |
| values.py     | whether an empty cell is 0, and whether a unit's rows add up            |
| overcounts.py | line items, running totals, repeated exports and earlier orders         |
"""
