apiVersion: v1
kind: Service
metadata:
  name: tidemark
spec:
  ports:
    - name: http
      port: 80
      targetPort: http
