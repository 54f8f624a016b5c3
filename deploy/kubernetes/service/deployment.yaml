apiVersion: apps/v1
kind: Deployment
metadata:
  name: lakeviews
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: lakeviews}
  template:
    metadata:
      labels: {app.kubernetes.io/name: lakeviews}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: lakeviews
          image: lakeviews
          args: [serve, --service, $(SERVICE)]
          env:
            - name: SERVICE
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 3
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 768Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /var/lib/lakeviews}
            - {name: settings, mountPath: /var/lib/lakeviews/mlv.properties, subPath: mlv.properties, readOnly: true}
            - {name: temporary, mountPath: /tmp}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: temporary, emptyDir: {}}
        - name: settings
          secret: {secretName: lakeviews}
