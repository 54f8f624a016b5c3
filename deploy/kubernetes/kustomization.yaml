# Needs the secret "lakeviews", with your mlv.properties; see docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
bases: [catalog, detector, reporter, worker]
