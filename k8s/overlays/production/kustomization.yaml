# Tidemark on an existing database, behind an Ingress. Set the image here, the host in ingress.yaml, and what to track
# in tidemark.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tidemark
resources:
  - ../../base
  - ingress.yaml
images:
  - name: tidemark
    newName: registry.example.com/tidemark
configMapGenerator:
  - name: tidemark-config
    behavior: replace
    files:
      - tidemark.yaml
