-- Were whole clusters of units randomised together?
-- One row per experiment and arm whose units name a cluster.
--
-- @kind scratch
--
-- clusters: those with units in the arm
-- is_clustered: clusters span several arms under a tenth as often as randomising single units would make them
-- clustered_units: the units in those clusters, where the moments are over clusters. NULL where they are over units, as
--   they always are in an aggregate from version 0.1.0
select
    '' as experiment, '' as arm, cast(0 as bigint) as clusters, false as is_clustered,
    cast(0 as bigint) as clustered_units
where false
