-- Which is the first file with two rows about the same arm, metric, time and segment?
-- One row, if any has.
select file from summary_rows
where row_count = 1
group by file, experiment, metric, arm, instant, segment
having count(*) > 1
order by file
limit 1
