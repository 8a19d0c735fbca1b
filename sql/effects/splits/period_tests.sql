-- Is the split between arms the same in every period?
-- One row per experiment with units in two periods or more.
--
-- @kind scratch
with {{ checks.uneven_splits(ref('period_counts'), 'day') }}

select experiment, p_value, p_value < assignment_level() as is_changed from uneven_splits
