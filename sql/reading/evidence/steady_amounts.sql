-- Which means vary too little to be over all units, if only those that converted have an amount?
-- One row per such metric. With a share p that is not 0, the variance is at least mean ^ 2 * (1 - p) / p.
select amounts.metric
from summary_rows as amounts
inner join summary_rows as counts using (file, row)
where counts.metric = {{ name | literal }} and counts.mean > 0 and amounts.metric != counts.metric
group by amounts.metric
having bool_and(amounts.variance < 0.5 * amounts.mean ^ 2 * (1 - counts.mean) / counts.mean)
order by amounts.metric
