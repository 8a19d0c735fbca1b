-- What do the units add up to in each of 1,000 buckets, into which a stable hash deals them (or their clusters)?
-- One row per experiment, metric and bucket, for the 20 largest experiments. Empty without unit rows.
--
-- @kind scratch
--
-- total: the sum of the units' values; base is that of their denominators, or their number
select
    '' as experiment, '' as metric, 0 as bucket, 0 as units,
    0e0 as total, 0e0 as base, 0e0 as squares, 0e0 as products, 0e0 as base_squares
where false
