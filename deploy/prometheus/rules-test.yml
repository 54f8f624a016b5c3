rule_files:
  - rules.yml

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="lakeviews", instance="worker"}', values: 1 1 0x20}
      - {series: 'mlv_view_lag_seconds{view="stale"}', values: 3600+60x20}
      - {series: 'mlv_view_lag_seconds{view="good"}', values: 0x20}
      - {series: 'mlv_refreshes_total{view="failing", status="Failed"}', values: 0+1x20}
      - {series: 'mlv_refreshes_total{view="good", status="Completed"}', values: 0+1x20}
      - {series: 'mlv_rows_processed_total{view="dirty"}', values: 0+100x20}
      - {series: 'mlv_rows_dropped_total{view="dirty"}', values: 0+15x20}
      - {series: 'mlv_rows_processed_total{view="good"}', values: 0+100x20}
      - {series: 'mlv_rows_dropped_total{view="good"}', values: 0+1x20}
      - {series: mlv_dead_letters_total, values: 0x10 1x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: LakeviewsDown, exp_alerts: []}
      - eval_time: 20m
        alertname: LakeviewsDown
        exp_alerts: [{exp_labels: {job: lakeviews, instance: worker}, exp_annotations: {summary: worker does not answer}}]
      - eval_time: 20m
        alertname: LakeviewsViewStale
        exp_alerts: [{exp_labels: {view: stale}, exp_annotations: {summary: A change has waited over an hour for stale}}]
      - eval_time: 20m
        alertname: LakeviewsRefreshesFailing
        exp_alerts: [{exp_labels: {view: failing}, exp_annotations: {summary: failing keeps failing}}]
      - eval_time: 20m
        alertname: LakeviewsDroppingRows
        exp_alerts: [{exp_labels: {view: dirty}, exp_annotations: {summary: dirty drops over a tenth of its new rows}}]
      - {eval_time: 5m, alertname: LakeviewsDeadLetters, exp_alerts: []}
      - eval_time: 20m
        alertname: LakeviewsDeadLetters
        exp_alerts: [{exp_annotations: {summary: Messages went to mlv.dead-letters}}]
