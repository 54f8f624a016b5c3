apiVersion: v1
kind: Service
metadata:
  name: lakeviews
spec:
  selector: {app.kubernetes.io/name: lakeviews}
  ports:
    - {name: http, port: 8080, targetPort: http}
