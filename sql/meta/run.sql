-- What was this database built from, and how?
-- One row.
--
-- format_version: the layout of this file; every later overlift reads it
-- source: the name of the history
-- is_simulated: true when the data are made up, as the demo's are
-- attribution: whom to credit for the data
-- reading: which column took which role, and which were ignored; NULL for a known layout
-- inspection: the whole reading, as the settings file that `overlift inspect` prints
-- seed: the seed of every deal
-- settings: all settings, as JSON
-- inputs: each input's name and SHA-256, as JSON
-- versions: overlift's version and those of the libraries that compute its results, as JSON
select
    {{ run.format_version | literal }} as format_version,
    {{ run.source | literal }} as source,
    {{ run.is_simulated | literal }} as is_simulated,
    cast({{ run.attribution | literal }} as varchar) as attribution,
    cast({{ run.reading | literal }} as varchar) as reading,
    cast({{ run.inspection | literal }} as varchar) as inspection,
    cast({{ settings.seed | literal }} as bigint) as seed,
    cast({{ run.settings | literal }} as json) as settings,
    cast({{ run.inputs | literal }} as json) as inputs,
    cast({{ run.versions | literal }} as json) as versions
