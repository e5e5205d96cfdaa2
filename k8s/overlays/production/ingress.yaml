apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tidemark
  annotations:
    # Streams and long polls stay open, and must reach the client as they are written.
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    # The same as TIDEMARK_LIMITS_BODY_SIZE.
    nginx.ingress.kubernetes.io/proxy-body-size: 10m
spec:
  ingressClassName: nginx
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
