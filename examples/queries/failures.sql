-- Why do configurations fail? The last line of the output usually tells.
SELECT status, split_part(detail, chr(10), -1) AS last_line,
    count(DISTINCT (run, trial)) AS configurations, count(DISTINCT run) AS runs
FROM read_parquet('*samples.parquet', union_by_name = true)
WHERE status NOT IN ('ok', 'cut')
GROUP BY ALL
ORDER BY configurations DESC, status;
