---
openapi: 3.1.0
components:
  schemas:
    ApiKey:
      required:
      - id
      - name
      - role
      - tables
      - schemas
      - createdAt
      description: An API key. With `tables` and `schemas` both empty it reads every
        table.
      type: object
      properties:
        id:
          $ref: "#/components/schemas/UUID"
        name:
          type: string
        role:
          $ref: "#/components/schemas/Role"
        tables:
          type: array
          items:
            type: string
        schemas:
          type: array
          items:
            type: string
        createdAt:
          $ref: "#/components/schemas/Instant"
        key:
          type: string
          description: "The secret to send as a bearer token. Returned once, when\
            \ the key is created."
    Instant:
      type: string
      format: date-time
      examples:
      - 2022-03-10T16:15:50Z
    KeyList:
      required:
      - items
      - hasMore
      description: "All keys, oldest first"
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ApiKey"
        hasMore:
          type: boolean
    KeyRequest:
      description: A key to create. Give an auditor `tables` or `schemas` to restrict
        it to those.
      type: object
      properties:
        name:
          type: string
          maxLength: 100
          description: Who or what uses the key
        role:
          type: string
          enum:
          - admin
          - auditor
        tables:
          type: array
          items:
            type: string
        schemas:
          type: array
          items:
            type: string
      required:
      - role
    Retention:
      description: "An ISO 8601 duration, or `forever`"
      type: string
      examples:
      - P60D
    Role:
      type: string
      enum:
      - admin
      - auditor
      - user
    TableName:
      type: string
      description: A table's name in SQL syntax
      examples:
      - public.orders
    UUID:
      type: string
      format: uuid
      pattern: "[a-fA-F0-9]{8}-[a-fA-F0-9]{4}-[a-fA-F0-9]{4}-[a-fA-F0-9]{4}-[a-fA-F0-9]{12}"
    Problem:
      type: object
      description: An error in the form of RFC 9457. Branch on `code`; show `detail`
        to a person.
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        code:
          type: string
          enum:
          - invalid_request
          - invalid_token
          - token_scope_mismatch
          - unauthenticated
          - forbidden
          - not_found
          - table_not_tracked
          - method_not_allowed
          - not_acceptable
          - conflict
          - token_expired
          - token_diverged
          - history_incomplete
          - too_large
          - unsupported_media_type
          - key_required
          - rate_limited
          - internal
          - unavailable
        detail:
          type: string
      required:
      - type
      - title
      - status
      - code
      - detail
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: "An API key, or an end user's JWT"
  responses:
    invalid_request:
      description: "invalid_request: A parameter or the body is malformed or unknown."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: urn:tidemark:problem:invalid_request
            title: Invalid request
            status: 400
            code: invalid_request
            detail: A parameter or the body is malformed or unknown.
    unauthenticated:
      description: "unauthenticated: The credential is missing, unknown, expired or\
        \ revoked."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: urn:tidemark:problem:unauthenticated
            title: Not authenticated
            status: 401
            code: unauthenticated
            detail: "The credential is missing, unknown, expired or revoked."
    forbidden:
      description: "forbidden: The caller's role or grants do not allow this."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: urn:tidemark:problem:forbidden
            title: Forbidden
            status: 403
            code: forbidden
            detail: The caller's role or grants do not allow this.
    too_large:
      description: "too_large: The body is over a limit."
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: urn:tidemark:problem:too_large
            title: Too large
            status: 413
            code: too_large
            detail: The body is over a limit.
    rate_limited:
      description: "rate_limited: The caller is over a limit. Wait and try again."
      headers:
        Retry-After:
          description: Seconds to wait
          schema:
            type: integer
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: urn:tidemark:problem:rate_limited
            title: Too many requests
            status: 429
            code: rate_limited
            detail: The caller is over a limit. Wait and try again.
    unavailable:
      description: "unavailable: The database cannot answer at the moment. Try again\
        \ shortly."
      headers:
        Retry-After:
          description: Seconds to wait
          schema:
            type: integer
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
          example:
            type: urn:tidemark:problem:unavailable
            title: Unavailable
            status: 503
            code: unavailable
            detail: The database cannot answer at the moment. Try again shortly.
tags:
- name: Keys
  description: API keys for admins and auditors
paths:
  /v1/keys:
    get:
      summary: List the API keys
      operationId: listKeys
      tags:
      - Keys
      responses:
        "200":
          description: "The keys, without their secrets"
          content:
            application/json:
              example:
                items:
                - id: 3f2b8c1e-5a47-4d0b-9c63-7e1a2b4c6d80
                  name: finance
                  role: auditor
                  tables:
                  - public.orders
                  schemas: []
                  createdAt: 2027-01-02T09:30:00Z
                hasMore: false
              schema:
                $ref: "#/components/schemas/KeyList"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    post:
      summary: Create an API key
      operationId: createKey
      tags:
      - Keys
      requestBody:
        content:
          application/json:
            example:
              name: finance
              role: auditor
              tables:
              - orders
            schema:
              $ref: "#/components/schemas/KeyRequest"
        required: true
      responses:
        "201":
          description: "The key, with its secret"
          content:
            application/json:
              example:
                id: 3f2b8c1e-5a47-4d0b-9c63-7e1a2b4c6d80
                name: finance
                role: auditor
                tables:
                - public.orders
                schemas: []
                createdAt: 2027-01-02T09:30:00Z
                key: tmk_example
              schema:
                $ref: "#/components/schemas/ApiKey"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "413":
          $ref: "#/components/responses/too_large"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/keys/{id}:
    delete:
      summary: Revoke an API key and end its streams
      operationId: revokeKey
      tags:
      - Keys
      parameters:
      - example: 3f2b8c1e-5a47-4d0b-9c63-7e1a2b4c6d80
        name: id
        in: path
        required: true
        schema:
          $ref: "#/components/schemas/UUID"
      responses:
        "204":
          description: "Revoked here at once, and on other replicas within a second"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no key has this id"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no key has this id
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
security:
- bearer: []
info:
  title: Tidemark
  version: 0.1.0
  description: A REST audit and sync API for PostgreSQL.
