# Tidemark with a single PostgreSQL of its own, for trying it. The Secret holds POSTGRES_PASSWORD and TIDEMARK_ADMIN_KEY.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tidemark
resources:
  - ../../base
  - postgres.yaml
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: tidemark
      spec:
        template:
          spec:
            containers:
              - name: tidemark
                env:
                  - name: TIDEMARK_DATABASE_URL
                    value: postgres://postgres:$(POSTGRES_PASSWORD)@postgres:5432/postgres
                    valueFrom: null
configMapGenerator:
  - name: tidemark-config
    behavior: replace
    files:
      - tidemark.yaml
