-- Which arm is each experiment's control? overlift/inputs/doubts/controls.py decides.
-- One row per experiment that has one.
--
-- @kind given
select '' as experiment, '' as arm
where false
