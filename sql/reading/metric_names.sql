-- Which metrics do the per-arm rows hold?
-- One row per name.
select distinct metric from summary_rows
where mean is not null or units = 0
order by metric
limit {{ limits.METRICS + 1 }}
