apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases: [../service]
nameSuffix: -detector
commonLabels: {app.kubernetes.io/component: detector}
