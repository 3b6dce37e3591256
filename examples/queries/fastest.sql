-- Which configurations did best in each run? A search's winner owes something
-- to luck, so the runs table has the confirmed speed-up.
WITH by_input AS (
    SELECT run, trial, any_value(goal) AS goal, median(value) AS value, count(*) AS samples
    FROM read_parquet('*samples.parquet', union_by_name = true)
    WHERE trial_status = 'ok' AND status = 'ok' AND NOT warmup
    GROUP BY run, trial, input
), by_trial AS (
    SELECT run, trial, any_value(goal) AS goal, geomean(value) AS value, sum(samples) AS samples
    FROM by_input
    GROUP BY run, trial
)
SELECT run, row_number() OVER (PARTITION BY run ORDER BY if(goal = 'maximize', -value, value), trial) AS place,
    trial, round(value, 9) AS value, samples
FROM by_trial
QUALIFY place <= 3
ORDER BY run, place;
