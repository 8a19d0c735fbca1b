-- Which experiments of a metric ($1) have this id ($2, or any if NULL), and every one of some words ($3) in their id,
-- arms or headlines? $4 and $5 are the limit and the offset.
-- One row per experiment, as in `replay_lineups`.
with searched as (
    select
        *,
        lower(array_to_string([experiment] || arms || list_transform(details, lambda arm: arm.headline), ' ')) as text
    from replay_lineups
    where metric = $1 and experiment = coalesce($2, experiment)
)

select * exclude (text) from searched
where list_bool_and(list_transform($3, lambda word: contains(text, lower(word))))
order by index
limit $4 offset $5
