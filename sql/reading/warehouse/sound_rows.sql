-- A bad value could overflow a sum, and the engine's error would then hide ours.
select * from checked where fault is null
