apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tidemark
spec:
  maxUnavailable: 1
  # While the database is down no pod is ready, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: tidemark
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tidemark
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: tidemark
  minReplicas: 2
  # Each replica may open 28 database connections.
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 80
  behavior:
    # Removing a pod makes all of its streams reconnect.
    scaleDown:
      stabilizationWindowSeconds: 600
