generatorName: kotlin
packageName: tidemark
additionalProperties:
  enumUnknownDefaultCase: true
  enumPropertyNaming: UPPERCASE
