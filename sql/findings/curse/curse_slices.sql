-- Which winners belong to which slice of the curse?
-- One row a slice's level and row of `winner_lifts`.
--
-- @kind view
with described as (
    select lineup, metric, has_level, len(lineups.arms) as arm_count, varied, kind
    from {{ ref('history_lineups') }} as lineups
    inner join {{ ref('experiments') }} using (experiment)
),

sliced as (
    select
        *,
        unnest(['all', 'significant', 'arms', 'varied', 'kind']) as slice,
        unnest([null, null, cast(arm_count as varchar), varied, kind]) as level
    from {{ ref('winner_lifts') }}
    inner join described using (lineup)
)

select * from sliced
where has_level and case slice
    when 'all' then true
    when 'significant' then is_significant
    else level is not null and selection_share = 0.5
end
