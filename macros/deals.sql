-- The units of an arm that go to the selection part: its share, but never none and never all.
create macro selected_part(units, share) as least(greatest(round(units * share), 1), units - 1);

-- The units in the first `stretches` of an arm that is cut into `parts` equal ones.
create macro units_in(units, stretches, parts) as floor(cast(units as double) * stretches / parts);
