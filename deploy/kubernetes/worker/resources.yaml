apiVersion: apps/v1
kind: Deployment
metadata:
  name: lakeviews
spec:
  template:
    spec:
      containers:
        - name: lakeviews
          resources:
            requests: {cpu: "2", memory: 6Gi}
            limits: {memory: 6Gi}
