-- Where did each run's time go?
SELECT run, activity, count(*) AS count, round(sum(seconds), 3) AS seconds,
    round(100 * sum(seconds) / sum(sum(seconds)) OVER (PARTITION BY run), 1) AS percent
FROM (
    SELECT run, phase AS activity, wall_s AS seconds
    FROM read_parquet('*samples.parquet', union_by_name = true)
    WHERE status <> 'build_failed'
    UNION ALL
    SELECT run, 'build', build_s
    FROM read_parquet('*builds.parquet', union_by_name = true)
    WHERE NOT cached
)
GROUP BY run, activity
ORDER BY run, seconds DESC;
