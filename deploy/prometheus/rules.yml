groups:
  - name: lakeviews
    rules:
      - alert: LakeviewsDown
        expr: up{job="lakeviews"} == 0
        for: 2m
        annotations:
          summary: "{{ $labels.instance }} does not answer"
      - alert: LakeviewsViewStale
        expr: max by (view) (mlv_view_lag_seconds) > 3600
        for: 5m
        annotations:
          summary: "A change has waited over an hour for {{ $labels.view }}"
      - alert: LakeviewsRefreshesFailing
        expr: sum by (view) (increase(mlv_refreshes_total{status="Failed"}[15m])) >= 3
        annotations:
          summary: "{{ $labels.view }} keeps failing"
      - alert: LakeviewsDroppingRows
        expr: sum by (view) (increase(mlv_rows_dropped_total[15m])) / sum by (view) (increase(mlv_rows_processed_total[15m])) > 0.1
        annotations:
          summary: "{{ $labels.view }} drops over a tenth of its new rows"
      - alert: LakeviewsDeadLetters
        expr: sum(increase(mlv_dead_letters_total[15m])) > 0
        annotations:
          summary: Messages went to mlv.dead-letters
