-- Were whole clusters of units randomised together?
-- One row per experiment and arm whose units name a cluster.
--
-- @kind scratch
--
-- clusters: those with units in the arm
-- is_clustered: clusters span several arms under a tenth as often as randomising single units would make them
select '' as experiment, '' as arm, cast(0 as bigint) as clusters, false as is_clustered
where false
