-- Does any row lack an arm?
select exists (from unit_rows where arm is null)
