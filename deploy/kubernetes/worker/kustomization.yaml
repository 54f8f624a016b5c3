apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases: [../service]
nameSuffix: -worker
commonLabels: {app.kubernetes.io/component: worker}
resources: [autoscaler.yaml]
patchesStrategicMerge: [resources.yaml]
