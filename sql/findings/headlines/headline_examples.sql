-- What does a local judge train on?
-- One row per headline in a contest.
--
-- @needs headline_history
-- @internal
select experiment, headline, contest, log_lift, weight, fold
from {{ ref('headline_variants') }}
inner join {{ ref('headline_folds') }} using (experiment)
order by contest, headline
