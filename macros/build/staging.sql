-- A time in days as text: a date, with the time of day if it has one, or else the number.
create macro time_label(instant, is_date) as case
    when not is_date then printf('%.10g', instant)
    when instant = floor(instant) then cast(date_of(instant) as varchar)
    else cast(make_timestamp(cast(round(instant * 86400e3) as bigint) * 1000) as varchar)
end;

-- The date that lies a number of days after the start of 1970.
create macro date_of(days) as date '1970-01-01' + cast(floor(days) as integer);

-- The power of ten of a positive number's twelfth significant digit.
create macro twelfth_digit(size) as cast(floor(log10(size)) as integer) - 11;

-- Rounds away the last digits of a parallel sum, which follow the threads and the order of the rows.
-- A sum that cancels is only as exact as its terms, so `size` is how large those are.
create macro steady(x, size) as case
    when size > 0 and isfinite(size)
        then cast(printf('%.0fe%d', x / 10 ^ twelfth_digit(size), twelfth_digit(size)) as double) + 0
    else x
end;

-- Whether a mean and a variance, over n or n - 1, are those of units that are each 0 or 1. They may have been rounded
-- to six decimals.
create macro looks_binary(units, mean, variance) as
mean between 0 and 1
and abs(mean * units - round(mean * units)) <= 1e-6 * units
and (
    units = 1
    or abs(variance - mean * (1 - mean)) <= least(1.1e-6, 1e-3 * mean)
    or abs(variance * (units - 1) / units - mean * (1 - mean)) <= least(1.1e-6, 1e-3 * mean)
);

-- A name without what is easily typed two ways: letter case, spaces, invisible characters and a closing stop.
create macro loose_name(name) as lower(regexp_replace(name, '[\s\pC]|[.]$', '', 'g'));
