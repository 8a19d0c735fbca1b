"""What each command does, from a `Run`: build, promise, plan and the headline bench."""
