apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tidemark
spec:
  # Without a class, the cluster's default controller takes it. docs/operations.md says what streams need from one.
  tls:
    - hosts: [tidemark.example.com]
      secretName: tidemark-tls
  rules:
    - host: tidemark.example.com
      http:
        paths:
          # Only the API. Metrics and health need no credential, so they stay inside the cluster with the console.
          - path: /v1
            pathType: Prefix
            backend:
              service:
                name: tidemark
                port:
                  name: http
