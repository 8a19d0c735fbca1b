-- How far a headline follows each rule of thumb. Of two headlines, a rule picks the one with more.
create macro rules_of_thumb(headline) as map_from_entries([
    ('has_digit', cast(regexp_matches(headline, '[0-9]') as integer)),
    ('longer', length(headline)),
    ('has_quote_mark', cast(regexp_matches(headline, '["'']') as integer)),
    ('has_quotation', cast(regexp_matches(headline, '(^|[\s(])["''“‘]\S.*["''”’]($|[^\pL])') as integer)),
    ('says_you', cast(regexp_matches(headline, '(?i)\b(you|your)\b') as integer)),
    ('has_capitals', cast(regexp_matches(headline, '\b[A-Z]{3,}\b') as integer)),
    ('has_question_mark', cast(contains(headline, '?') as integer))
]);

-- The sampling variance of an arm's lift over an average.
create macro lift_noise(family, units, average, variance) as safe_divide(
    unit_variance(family, average, variance), units * average * average
);

-- An arm's posterior mean lift over the average, from a normal prior and its observed estimate.
-- Where the average is zero, as before the first conversion, it is the prior.
create macro text_posterior(prior_lift, prior_width, direction, family, units, estimate, average, variance) as
prior_lift + coalesce(
    (safe_divide(direction * (estimate - average), abs(average)) - prior_lift)
    / (1 + lift_noise(family, units, average, variance) / pow(prior_width, 2)),
    0
);
