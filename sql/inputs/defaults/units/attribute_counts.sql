-- How many of each arm's units have each value of a column that describes them, such as their browser?
-- One row per experiment, arm, cohort, column and value. Empty without unit rows.
--
-- @kind scratch
--
-- value: NULL for the units that have none
-- units: a cluster that was randomised whole counts once, shared out among its units' values
select '' as experiment, '' as arm, 0e0 as cohort, '' as attribute, '' as value, 0e0 as units
where false
