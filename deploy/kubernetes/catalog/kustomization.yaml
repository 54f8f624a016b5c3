apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases: [../service]
nameSuffix: -catalog
commonLabels: {app.kubernetes.io/component: catalog}
resources: [service.yaml]
patchesStrategicMerge: [replicas.yaml]
