-- How many rows are there, and how many have a unit id?
select count(*), count(unit) from unit_rows
