# Needs a Secret named tidemark that holds TIDEMARK_DATABASE_URL and TIDEMARK_ADMIN_KEY. An overlay replaces the
# empty tidemark.yaml. See docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - availability.yaml
labels:
  - pairs:
      app.kubernetes.io/name: tidemark
    includeSelectors: true
configMapGenerator:
  - name: tidemark
    literals:
      - TIDEMARK_LOG_JSON=true
      - TIDEMARK_CONFIG_FILE=/etc/tidemark/tidemark.yaml
  - name: tidemark-config
    literals:
      - tidemark.yaml={}
