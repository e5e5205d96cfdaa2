# Tidemark on an existing database, behind an Ingress. Set the image here and the host in ingress.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tidemark
resources:
  - ../../base
  - ingress.yaml
images:
  - name: tidemark
    newName: registry.example.com/tidemark
