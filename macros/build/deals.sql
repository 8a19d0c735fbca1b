-- The units of an arm that go to the selected part: its share, but never none and never all.
create macro selected_part(units, share) as least(greatest(round(units * share), 1), units - 1);

-- The units in the first `stretches` of an arm that is cut into `parts` equal ones.
create macro units_in(units, stretches, parts) as floor(cast(units as double) * stretches / parts);

-- The sum of an arm's outcomes. That of a count is a whole number.
create macro total_of(family, units, estimate) as if(family = 'count', round(units * estimate), units * estimate);

-- What sets the draws for one purpose and replicate apart from an arm's other draws.
create macro purpose_key(purpose, replicate) as xor(md5_number_lower(purpose), cast(replicate as ubigint));

-- The purpose of the draws that split an arm at this share.
create macro split_purpose(share) as purpose_key(format('split {:g}', cast(share as double)), 0);

-- Shuffles an arm into equal stretches, and lists its running total after each number of them in `marks`.
-- The last mark is the number of stretches.
create macro running_totals(key, purpose, replicate, family, units, estimate, variance, marks) as shuffle_arm(
    key, purpose_key(purpose, replicate), units, estimate, given_variance(family, variance), marks
);

-- A number that puts a lineup's arms in the order of their gains, and settles ties at random. It adds under a
-- billionth of the gain's size: an amount that follows from the arm's key and the draw, and differs by position.
create macro standing(gain, key, place, draw) as gain + (abs(gain) + 1e-200) * 1e-15 * (
    (cast(key % 1949 as integer) + cast((key >> 32) % 1949 as integer) * draw) % 1949 * 512 + place
);
