-- Do the units that never triggered do alike in every arm?
-- One row per experiment that it applies to.
--
-- @kind scratch
--
-- not_applicable: It needs a metric with a trigger, and outcomes of units that missed it.
select
    *,
    if(is_discovery, 'warn', 'pass') as verdict,
    'Among units that never triggered, '
    || format('the arms'' means of {} run from {:.4g} to {:.4g}', metric, lowest_mean, highest_mean)
    || advice(
        is_discovery,
        'The trigger probably misses some of the effect, so no lift over all traffic is given: '
        || 'analyse all assigned units.'
    ) as detail
from {{ ref('untriggered_gaps') }}
