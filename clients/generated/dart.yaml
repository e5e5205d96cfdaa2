generatorName: dart-dio
additionalProperties:
  pubName: tidemark
  enumUnknownDefaultCase: true
