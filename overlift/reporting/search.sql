-- The experiments whose id, arms or headlines hold every one of the words.
select *
from replay_lineups
where
    metric = $metric
    and experiment = coalesce($experiment, experiment)
    and list_bool_and(
        list_transform(
            $words,
            lambda word: contains(
                lower(concat_ws(' ', experiment, array_to_string(arms || list_transform(details, lambda arm: arm.headline), ' '))),
                lower(word)
            )
        )
    )
order by index
limit $limit offset $offset
