generatorName: swift6
additionalProperties:
  projectName: Tidemark
  enumUnknownDefaultCase: true
