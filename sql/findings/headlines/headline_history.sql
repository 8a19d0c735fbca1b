-- Are there enough separate stories to train a judge on some and score it on others?
--
-- @kind need
-- @needs headline_tests
select
    format(
        'training a judge needs at least {} stories (experiments that share no near-identical headline), not {}. '
        || 'A headline that every test shows, such as a standing control, makes them all one story',
        {{ settings.min_experiments }},
        count(distinct story)
    ) as reason
from {{ ref('headline_folds') }}
having count(distinct story) < {{ settings.min_experiments }}
