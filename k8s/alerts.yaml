# Sample Prometheus rules, for rule_files or the spec of a PrometheusRule. docs/operations.md explains each metric.
groups:
  - name: tidemark
    rules:
      - alert: TidemarkAbsent
        expr: absent(tidemark_database_reachable)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica is running. Writes are still captured, and wait in the intake.
      - alert: TidemarkCannotReachDatabase
        expr: tidemark_database_reachable == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: This replica cannot query the database, and answers 503.
      - alert: TidemarkSealingIsBehind
        expr: min(tidemark_sealing_lag_seconds) > 60
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: A committed change has waited over a minute to reach the log. GET /v1/tables names those set aside, and the replicas' logs say the rest.
      - alert: TidemarkCaptureIsUnhealthy
        expr: max(tidemark_tables_unhealthy) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Changes to a tracked table are not being captured. GET /v1/tables says which, and why.
      - alert: TidemarkIntakeIsLarge
        expr: max(tidemark_intake_size_bytes) > 5e9
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: The intake is over 5 GB. Look for stalled sealing, or an old transaction that holds back vacuum.
      - alert: TidemarkLogGrowsFast
        expr: max(delta(tidemark_log_size_bytes[1h])) > 5e9
        labels:
          severity: warning
        annotations:
          summary: The log grew by over 5 GB in an hour. A full disk fails the application's writes.
      - alert: TidemarkArchivingFails
        expr: sum(increase(tidemark_archive_failures_total[10m])) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: Old entries stay in the database. GET /v1/archive says why.
      - alert: TidemarkRequestsFail
        expr: |
          sum(rate(http_server_requests_seconds_count{status=~"5.."}[5m]))
            / sum(rate(http_server_requests_seconds_count[5m])) > 0.01
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Over 1% of requests end in a server error.
      - alert: TidemarkSubscriptionHasFailed
        expr: max by (subscription) (tidemark_subscription_state{state="failed"}) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: A subscription delivers nothing until an admin acts. Its lastError in GET /v1/subscriptions says why.
      - alert: TidemarkSubscriptionIsBehind
        expr: max by (subscription) (tidemark_subscription_lag_seconds) > 900
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A change has waited over 15 minutes for a subscription. Past its maxLag, retention stops waiting.
