generatorName: java
library: native
invokerPackage: tidemark.client
apiPackage: tidemark.client.api
modelPackage: tidemark.client.model
additionalProperties:
  enumUnknownDefaultCase: true
  openApiNullable: false
  useJakartaEe: true
  useSingleRequestParameter: true
# A getter named wait() would clash with Object's.
parameterNameMappings:
  wait: waitSeconds
