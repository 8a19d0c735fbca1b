-- One of several slices of the rows' hashed ids. Rows of one unit are in the same slice.
select hash(experiment, unit) as id from unit_rows {{ 'where id %% %d = %d' % (slices, slice) if slices > 1 }}
{{ 'limit %d' % rows if rows }}
