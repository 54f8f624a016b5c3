# Needs an adapter that offers the catalog's mlv_queue_depth as an external metric, such as prometheus-adapter.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: lakeviews
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: lakeviews-worker}
  minReplicas: 2
  maxReplicas: 12
  metrics:
    - type: External
      external:
        metric: {name: mlv_queue_depth}
        target: {type: AverageValue, averageValue: "8"}
  behavior:
    # A worker that is stopped loses its running refreshes, which start again on another.
    scaleDown: {stabilizationWindowSeconds: 900}
