-- What would each effect have been, had the experiment been read at each step?
-- One row per row of `path_arms` other than a control. It is as in `effects`.
--
-- @kind view
with {{ effects.compared(ref('path_arms'), 'lineup, step') }}

select * from compared
where not is_control
