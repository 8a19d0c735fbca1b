-- How each metric of the aggregates was defined.
select distinct metric, overlift_definition from summary_rows order by all
