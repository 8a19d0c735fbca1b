-- Which lineups of a history are trusted, and have a relative lift?
-- One row an experiment and metric, as in `lineups`.
--
-- @kind view
select * from {{ ref('history_lineups') }}
semi join {{ ref('trusted_experiments') }} using (experiment)
where has_level
