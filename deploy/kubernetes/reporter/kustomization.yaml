apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases: [../service]
nameSuffix: -reporter
commonLabels: {app.kubernetes.io/component: reporter}
resources: [service.yaml]
