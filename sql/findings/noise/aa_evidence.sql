-- Has any trusted experiment results that should be alike?
--
-- @kind need
select 'it needs declared A/A tests (aa_tests), arms with the same headline and image, or repeated headlines' as reason
where not exists (select 1 from {{ ref('aa_groups') }})
