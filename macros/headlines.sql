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

-- The sampling variance of an arm's lift over an average. A NULL variance means conversions.
create macro lift_noise(units, average, variance) as safe_divide(
    coalesce(variance, average * (1 - average)), units * average * average
);

-- Each arm's posterior mean lift, from normal priors of one width and the arms' observed means.
-- Where the means average zero, as before the first conversion, it is the prior.
create macro text_posteriors(prior_lifts, prior_width, units, means, variance, direction) as list_transform(
    [list_dot_product(units, means) / list_sum(units)],
    lambda average: list_transform(
        generate_series(1, len(means)),
        lambda place: prior_lifts[place] + coalesce(
            (safe_divide(direction * (means[place] - average), abs(average)) - prior_lifts[place])
            / (1 + lift_noise(units[place], average, variance) / pow(prior_width, 2)),
            0
        )
    )
)[1];
