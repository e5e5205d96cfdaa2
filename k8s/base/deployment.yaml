apiVersion: apps/v1
kind: Deployment
metadata:
  name: tidemark
spec:
  # The autoscaler sets the number of replicas.
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
        prometheus.io/path: /q/metrics
    spec:
      automountServiceAccountToken: false
      # Service links would add variables that start with TIDEMARK_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: tidemark
      containers:
        - name: tidemark
          image: tidemark:0.1.0
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: tidemark
            - secretRef:
                name: tidemark
          env:
            # Named on its own, so that a Secret without it stops the pod instead of starting an embedded database.
            - name: TIDEMARK_DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: tidemark
                  key: TIDEMARK_DATABASE_URL
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
            limits:
              memory: 1Gi
          startupProbe:
            httpGet:
              path: /q/health/started
              port: http
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet:
              path: /q/health/ready
              port: http
            periodSeconds: 5
            timeoutSeconds: 3
          # Does not depend on the database: a restart would not bring that back.
          livenessProbe:
            httpGet:
              path: /q/health/live
              port: http
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Lets the Service drop this pod before its streams end, so that clients reconnect to another.
            preStop:
              sleep:
                seconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            - name: config
              mountPath: /etc/tidemark
              readOnly: true
      volumes:
        - name: tmp
          emptyDir: {}
        - name: config
          configMap:
            name: tidemark-config
