extends: [recommended]
rules:
  # A wrong example usually means a wrong schema, and so a wrong generated type.
  no-invalid-media-type-examples: error
