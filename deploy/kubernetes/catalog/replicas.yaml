apiVersion: apps/v1
kind: Deployment
metadata:
  name: lakeviews
spec:
  replicas: 2
