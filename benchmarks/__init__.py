"""`make bench`: whole commands, timed beside their yardsticks in the same run."""
