-- Which host is noisy? This compares each sample with the others of its configuration there.
SELECT host, count(*) AS repeats, round(100 * sqrt(avg(deviation ^ 2 * n / (n - 1))), 2) AS noise_percent,
    count_if(outlier) AS outliers
FROM (
    SELECT host, outlier, ln(value) - avg(ln(value)) OVER same AS deviation, count(*) OVER same AS n
    FROM read_parquet('*samples.parquet', union_by_name = true)
    WHERE status = 'ok' AND NOT warmup
    WINDOW same AS (PARTITION BY run, trial, input, host)
)
WHERE n > 1
GROUP BY host
ORDER BY noise_percent DESC;
