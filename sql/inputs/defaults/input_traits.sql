-- What sort of input is this?
-- One row.
--
-- @kind view
--
-- times_are_dates: false where times are numbers of days, or where there are none
-- is_from_units: whether the input is unit rows, or an aggregate of them
select
    {{ source.times_are_dates | literal }} as times_are_dates,
    {{ source.has_unit_ids | literal }} as has_unit_ids,
    {{ source.is_from_units | literal }} as is_from_units,
    {{ (source.adapter == 'unit_rows') | literal }} as has_unit_rows
