---
openapi: 3.1.0
components:
  schemas:
    Acknowledgement:
      required:
      - token
      type: object
      properties:
        token:
          type:
          - string
          - "null"
          description: "A page's `next`. Without snapshots, an entry's `token` will\
            \ do too."
    Activity:
      required:
      - bucketSeconds
      - total
      - buckets
      - gaps
      description: Entries per bucket of time
      type: object
      properties:
        from:
          description: The start of the first bucket; null if there is none
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        to:
          description: The end of the last bucket
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        bucketSeconds:
          type: integer
          format: int64
        total:
          type: integer
          format: int64
        completeFrom:
          description: "If no start was given and history has been purged: nothing\
            \ after this time has been"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        buckets:
          type: array
          items:
            $ref: "#/components/schemas/ActivityBucket"
          description: "Oldest first, empty ones included. The first and last count\
            \ only what is in range."
        gaps:
          type: array
          items:
            $ref: "#/components/schemas/Gap"
          description: "Where the log does not tell what happened to a table of the\
            \ scope, in what is left of the range. No filter hides one, and a later\
            \ page may repeat it."
    ActivityBucket:
      type: object
      properties:
        truncate:
          type: integer
          format: int64
        insert:
          type: integer
          format: int64
        update:
          type: integer
          format: int64
        reset:
          type: integer
          format: int64
        delete:
          type: integer
          format: int64
        ddl:
          type: integer
          format: int64
        at:
          $ref: "#/components/schemas/Instant"
    AddedColumn:
      type: object
      required:
      - name
      - type
      properties:
        name:
          type: string
        type:
          type: string
        value:
          description: "What existing rows got. Left out for NULL, for an excluded\
            \ column, and if a reset names the column."
    AdminEvent:
      required:
      - id
      - at
      - actor
      - action
      - subject
      description: Something that an admin did to the service itself
      type: object
      properties:
        id:
          type: integer
          format: int64
        at:
          $ref: "#/components/schemas/Instant"
        actor:
          type: string
          description: The name of the key that did it
        action:
          type: string
        subject:
          type: string
        details:
          type:
          - object
          - "null"
          additionalProperties: {}
        link:
          type:
          - integer
          - "null"
          format: int64
          description: Its link in the hash chain. A digest with this number or a
            higher one covers it.
    AdminEventPage:
      required:
      - items
      - hasMore
      description: "Admin events, newest first"
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/AdminEvent"
        next:
          type:
          - string
          - "null"
        hasMore:
          type: boolean
    AllowedWrite:
      type: string
      enum:
      - insert
      - update
      - delete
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
        expiresAt:
          description: Absent for a key that never expires
          type: string
          $ref: "#/components/schemas/Instant"
        key:
          type: string
          description: "The secret to send as a bearer token. Returned once, when\
            \ the key is created."
    ArchiveAfter:
      description: "The age at which entries move to the archive: an ISO 8601 duration,\
        \ or `never`"
      type: string
      examples:
      - P30D
    ArchiveSize:
      required:
      - files
      - entries
      - bytes
      description: What is in the archive
      type: object
      properties:
        files:
          type: integer
          format: int64
        entries:
          type: integer
          format: int64
        bytes:
          type: integer
          format: int64
        from:
          description: The commit time of the oldest entry
          type:
          - string
          - "null"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        through:
          description: The commit time of the newest entry
          type:
          - string
          - "null"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
    ArchiveStatus:
      required:
      - files
      - entries
      - bytes
      description: "The archive, and what it holds of all tables"
      type: object
      properties:
        url:
          type:
          - string
          - "null"
          description: Null if the service has no archive
        problem:
          type:
          - string
          - "null"
          description: Why the last attempt to archive failed
        files:
          type: integer
          format: int64
        entries:
          type: integer
          format: int64
        bytes:
          type: integer
          format: int64
        from:
          description: The commit time of the oldest entry
          type:
          - string
          - "null"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        through:
          description: The commit time of the newest entry
          type:
          - string
          - "null"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
    Attribution:
      required:
      - changes
      - withoutActor
      - writers
      description: "How many of the newest inserts, updates and deletes have no actor"
      type: object
      properties:
        changes:
          type: integer
          format: int32
          description: "How many were looked at: 5,000, or fewer if they are large"
        withoutActor:
          type: integer
          format: int32
          description: An actor that was erased does not count as missing
        from:
          description: The commit time of the oldest of them
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        writers:
          type: array
          items:
            $ref: "#/components/schemas/UnnamedWriter"
          description: "Where those without an actor came from, most first"
    CallResult:
      required:
      - mutation
      description: What one call returned
      type: object
      properties:
        mutation:
          type: integer
          format: int32
          description: The call's index in its transaction
        result:
          description: "Null for `void`, and an array for a set"
    CaptureHealth:
      required:
      - interruptions
      type: object
      properties:
        interruptions:
          type: integer
          format: int32
          description: "How often a trigger was found missing, disabled or tampered\
            \ with"
        lastCause:
          type:
          - string
          - "null"
        lastInterruptedAt:
          type:
          - string
          - "null"
          format: date-time
        lastRestoredAt:
          type:
          - string
          - "null"
          description: "When the triggers were whole again, with a reset in the log"
          format: date-time
    CaptureMode:
      type: string
      enum:
      - rows
      - keys
    Change:
      required:
      - token
      - version
      - position
      - committedAt
      - table
      - op
      - last
      description: One entry of the log
      type: object
      properties:
        token:
          type: string
          description: Resumes after this entry
        version:
          type: integer
          format: int64
          description: The transaction's number
        position:
          type: integer
          format: int32
          description: The entry's place in its transaction
        committedAt:
          $ref: "#/components/schemas/Instant"
        table:
          type: string
          description: The table's name at the time
        op:
          $ref: "#/components/schemas/Op"
        key:
          type:
          - object
          - "null"
          additionalProperties: {}
        previousKey:
          type: object
          additionalProperties: {}
          description: On the insert of a key change
        beforeText:
          type: object
          additionalProperties: {}
          description: "PostgreSQL's text of replaced values that `before` does not\
            \ spell exactly, such as a JSON null. Null for one over 4 MB."
        changed:
          type:
          - array
          - "null"
          items:
            type: string
          description: The columns that an update changed
        before:
          type:
          - object
          - "null"
          additionalProperties: {}
        after:
          type:
          - object
          - "null"
          additionalProperties: {}
        reason:
          type: string
          description: "On a reset: why the table must be reloaded"
        columns:
          type: array
          items:
            type: string
          description: On a reset that concerns only these columns. The table's other
            values and its keys are intact.
        command:
          type:
          - string
          - "null"
          description: On a ddl entry
        statement:
          type:
          - string
          - "null"
          description: On a ddl entry
        diff:
          $ref: "#/components/schemas/SchemaDiff"
        erasure:
          type: integer
          format: int64
          description: "On an erase entry, which only `op=erase` gives: the erasure's\
            \ id"
        targets:
          type: array
          items:
            $ref: "#/components/schemas/ErasedEntry"
          description: "On an erase entry: up to 1,000 entries that it blanked"
        erased:
          type: array
          items:
            type: string
          description: "The columns that an erasure emptied, and $key, $actor or $context"
        actor:
          type:
          - string
          - "null"
          description: "The writer's own claim, from tidemark.actor"
        context:
          description: "What the writer set in tidemark.context: any JSON value"
        dbUser:
          type:
          - string
          - "null"
          description: The login
        dbRole:
          type:
          - string
          - "null"
          description: The role that was set
        last:
          type: boolean
          description: Whether this is its transaction's final matching entry
    ChangePage:
      required:
      - items
      - next
      - hasMore
      - gaps
      description: A page of entries
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Change"
        next:
          type:
          - string
          - "null"
          description: "Send it as since. With order=desc, as cursor; null at the\
            \ end."
        hasMore:
          type: boolean
        gaps:
          type: array
          items:
            $ref: "#/components/schemas/Gap"
          description: "Where the log does not tell what happened to a table of the\
            \ scope, in what is left of the range. No filter hides one, and a later\
            \ page may repeat it."
        completeFrom:
          description: "Only if no start was given: nothing after this time has been\
            \ purged. Null if nothing has been."
          type:
          - string
          - "null"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        searchedTo:
          description: "Only in a search that has more: the commit time that it has\
            \ got to"
          type: string
          $ref: "#/components/schemas/Instant"
    CleanupReport:
      required:
      - dryRun
      - entries
      - tables
      - held
      description: "What a cleanup deleted, or would delete"
      type: object
      properties:
        dryRun:
          type: boolean
        entries:
          type: integer
          format: int64
        transactions:
          type: integer
          format: int64
          description: Transactions that have no entry left. Absent from a dry run.
        tables:
          type: array
          items:
            $ref: "#/components/schemas/PurgedTable"
          description: The tables that lose entries
        held:
          type: array
          items:
            $ref: "#/components/schemas/PurgedTable"
          description: The tables that would lose entries but for a hold
        archived:
          type: integer
          format: int64
          description: "Entries that the run moved to the archive. Absent without\
            \ an archive, and from a dry run."
        archiveProblem:
          type: string
          description: Why it could not move all that was old enough
    CollectionDescription:
      required:
      - name
      - tables
      - functions
      - warnings
      description: A collection under its tables' and columns' present names
      type: object
      properties:
        name:
          type: string
        tables:
          type: array
          items:
            $ref: "#/components/schemas/CollectionTable"
        runAs:
          type: string
        functions:
          type: array
          items:
            $ref: "#/components/schemas/TableName"
        warnings:
          type: array
          items:
            type: string
          description: "Rules that cannot use an index, params that probe a hidden\
            \ column, and a missing role or function"
    CollectionField:
      type: object
      required:
      - name
      - type
      - form
      - nullable
      - hasDefault
      - writable
      properties:
        name:
          type: string
        type:
          type: string
          description: The SQL type
        form:
          description: "What decides the JSON form: `kind`, with `element` for an\
            \ array and `fields` for a composite"
        nullable:
          type: boolean
        hasDefault:
          type: boolean
        writable:
          type: boolean
    CollectionList:
      required:
      - items
      - hasMore
      description: "All collections, by name"
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/CollectionDescription"
        hasMore:
          type: boolean
    CollectionRequest:
      required:
      - tables
      description: What end users may read and write
      type: object
      properties:
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableGrant"
          description: A table may be listed several times. The first rule that a
            row meets decides.
        runAs:
          type: string
          description: "The database role that pushes run as, so that its grants and\
            \ row-level security apply too"
        functions:
          type: array
          items:
            $ref: "#/components/schemas/TableName"
          description: The SQL functions that devices may call
    CollectionTable:
      type: object
      required:
      - table
      - where
      - columns
      - history
      - write
      - key
      - fields
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        where:
          description: "`\"all\"`, or an object of column names to tests, which must\
            \ all hold. The tests are `equals`, `claim`, `lt`, `lte`, `gt`, `gte`,\
            \ `not` and `in` (with `table`, `column` and `where`). Beside the columns\
            \ may stand `anyOf`, `allOf`, `not`, `claims` and `exists`."
        subset: {}
        columns:
          description: "The columns that a user sees beside the key: a list, an object\
            \ of the names that devices use to columns, or `\"all\"`, which takes\
            \ later ones too."
        history:
          type: boolean
        write:
          type: array
          items:
            $ref: "#/components/schemas/AllowedWrite"
        writeColumns:
          type: array
          items:
            type: string
        writeWhere: {}
        check: {}
        key:
          type: array
          items:
            type: string
        fields:
          type: array
          items:
            $ref: "#/components/schemas/CollectionField"
          description: The members of a row as users get it
        problem:
          type: string
          description: "Present if the rule no longer holds, so that users have no\
            \ access: says why"
    CollectionTables:
      required:
      - tables
      description: "A collection's tables and how they refer to each other, under\
        \ the names that devices use"
      type: object
      properties:
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableKeys"
    ColumnInfo:
      type: object
      required:
      - name
      - type
      - captured
      - generated
      properties:
        name:
          type: string
        type:
          type: string
        captured:
          type: boolean
        generated:
          type: boolean
        leftOut:
          $ref: "#/components/schemas/Omission"
    ConfigChange:
      type: object
      required:
      - path
      properties:
        path:
          type: string
        from:
          description: Absent if it is added
        to:
          description: Absent if it is removed
    ConfigReport:
      required:
      - dryRun
      - changes
      - started
      - stopped
      - waiting
      - unlisted
      - expiring
      description: "What applying a document did, or would do. Paths are JSON Pointers\
        \ into the document."
      type: object
      properties:
        dryRun:
          type: boolean
        changes:
          type: array
          items:
            $ref: "#/components/schemas/ConfigChange"
        started:
          type: array
          items:
            $ref: "#/components/schemas/TableName"
          description: "The tables whose tracking starts, those of a schema too"
        stopped:
          type: array
          items:
            $ref: "#/components/schemas/TableName"
        waiting:
          type: array
          items:
            $ref: "#/components/schemas/WaitingPart"
          description: What the document names that does not exist yet. Look here
            for misspelt names.
        unlisted:
          type: array
          items:
            type: string
          description: The paths of what is set up and left out of the document. It
            stays as it is.
        expiring:
          type: array
          items:
            $ref: "#/components/schemas/PurgedTable"
          description: What the tables whose retention changes would lose if it applied
            now
    ConfigSections:
      description: "An entry has the body of its own PUT, or `false` to stop or delete\
        \ it. What is left out stays as it is."
      type: object
      properties:
        retention:
          anyOf:
          - $ref: "#/components/schemas/Retention"
          - type: "null"
        archiveAfter:
          anyOf:
          - $ref: "#/components/schemas/ArchiveAfter"
          - type: "null"
        autoCleanup:
          type:
          - boolean
          - "null"
        schemas:
          type:
          - object
          - "null"
          additionalProperties: {}
          description: "By name, each `TrackingOptions` or `false`"
        tables:
          type:
          - object
          - "null"
          additionalProperties: {}
          description: "By name, each `TrackingOptions` or `false`"
        collections:
          type:
          - object
          - "null"
          additionalProperties: {}
          description: "By name, each a `CollectionRequest` or `false`"
        subscriptions:
          type:
          - object
          - "null"
          additionalProperties: {}
          description: "By name, each a `SubscriptionDefinition` without secrets,\
            \ or `false`"
    ConflictType:
      type: string
      enum:
      - changed
      - exists
      - missing
    DdlChange:
      required:
      - token
      - version
      - position
      - committedAt
      - table
      - diff
      description: One table's part in a schema change
      type: object
      properties:
        token:
          type: string
        version:
          type: integer
          format: int64
        position:
          type: integer
          format: int32
        committedAt:
          $ref: "#/components/schemas/Instant"
        table:
          type: string
        command:
          type:
          - string
          - "null"
          description: Null if the change was found by comparing catalogs
        statement:
          type:
          - string
          - "null"
        diff:
          $ref: "#/components/schemas/SchemaDiff"
        actor:
          type:
          - string
          - "null"
        context:
          description: "What the writer set in tidemark.context: any JSON value"
        dbUser:
          type:
          - string
          - "null"
        dbRole:
          type:
          - string
          - "null"
    DdlPage:
      required:
      - items
      - next
      - hasMore
      description: A page of schema changes
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/DdlChange"
        next:
          type:
          - string
          - "null"
          description: Send it as cursor. With order=desc it is null at the end.
        hasMore:
          type: boolean
        completeFrom:
          description: "Always null: schema history is never purged"
          type:
          - string
          - "null"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
    DdlSource:
      description: Event triggers give each statement with its author. The catalogs
        give only its effect.
      type: string
      enum:
      - event_triggers
      - catalogs
    Digest:
      description: A fingerprint of the log so far. Keep it where the database's admins
        cannot write.
      type: object
      required:
      - digest
      properties:
        digest:
          type: string
          description: The number and hash of the chain's last link
        version:
          type:
          - integer
          - "null"
          format: int64
          description: The last version that it covers. Optional when verifying.
    ErasedEntry:
      type: object
      required:
      - version
      - position
      - erased
      description: An entry that an erasure blanked
      properties:
        version:
          type: integer
          format: int64
        position:
          type: integer
          format: int32
        erased:
          type: array
          items:
            type: string
          description: "The columns that an erasure emptied, and $key, $actor or $context"
    ErasedTable:
      type: object
      required:
      - rows
      - entries
      - erased
      description: One table's part in an erasure
      properties:
        id:
          type:
          - integer
          - "null"
          format: int64
          description: "Its record in the hash chain. Keep it, to tell it from a forged\
            \ one."
        table:
          description: "Null for an actor's schema changes, of whichever table"
          anyOf:
          - $ref: "#/components/schemas/TableName"
          - type: "null"
        rows:
          type: integer
          format: int64
          description: How many keys of the named and related rows have entries
        entries:
          type: integer
          format: int64
        erased:
          type: array
          items:
            type: string
    Erasure:
      required:
      - at
      - dryRun
      - erased
      - entries
      - bareUpdates
      - tables
      - live
      - keysWithoutHistory
      - warnings
      description: "What an erasure did, or in a dry run would do"
      type: object
      properties:
        id:
          type:
          - integer
          - "null"
          format: int64
          description: The first table's record in the hash chain. Null in a dry run.
        at:
          $ref: "#/components/schemas/Instant"
        dryRun:
          type: boolean
        table:
          description: Null if only an actor was given
          anyOf:
          - $ref: "#/components/schemas/TableName"
          - type: "null"
        erased:
          type: array
          items:
            type: string
          description: "What was found and erased: column names, `$key`, `$actor`,\
            \ `$context`"
        entries:
          type: integer
          format: int64
          description: How many log entries held some of that
        bareUpdates:
          type: integer
          format: int64
          description: "How many of those are updates that changed nothing else, and\
            \ so show that an erased column changed"
        tables:
          type: array
          items:
            $ref: "#/components/schemas/ErasedTable"
        stillLive:
          type:
          - boolean
          - "null"
          description: "Whether a row in the database still has a value in an erased\
            \ column, which its next write would log again. Null if a table could\
            \ not be read."
        live:
          type: array
          items:
            $ref: "#/components/schemas/LiveValue"
          description: The first 100 such rows
        keysWithoutHistory:
          description: "The given keys that no entry has: mistyped, purged, erased\
            \ before or never changed"
          type: array
          items: {}
        warnings:
          type: array
          items:
            type: string
          description: "In a dry run: what the erasure may not reach, for which it\
            \ would answer 409"
    ErasureRequest:
      type: object
      properties:
        table:
          description: May be left out if `actor` is given
          anyOf:
          - $ref: "#/components/schemas/TableName"
          - type: "null"
        key:
          description: Any key that the row has had
          type:
          - object
          - "null"
          additionalProperties: {}
        keys:
          description: "In place of `key`: up to 1,000 keys"
          type:
          - array
          - "null"
          items: {}
        allRows:
          type:
          - boolean
          - "null"
          description: "In place of `key`: every row, as for a column that should\
            \ never have been logged"
        keyBeforeVersion:
          type:
          - integer
          - "null"
          format: int64
          description: "`key` is what the row had before this version, whose schema\
            \ change rewrote key values"
        columns:
          type:
          - array
          - "null"
          items:
            type: string
          description: Present or former column names. A key column implies `eraseKey`.
        allColumns:
          type:
          - boolean
          - "null"
          description: "Every column outside the key, dropped ones included"
        eraseKey:
          type:
          - boolean
          - "null"
          description: The key too. The row must have been deleted.
        eraseActor:
          type:
          - boolean
          - "null"
          description: The actor of the row's entries
        eraseContext:
          type:
          - boolean
          - "null"
          description: "The context of the row's entries, and of those of `actor`"
        related:
          type:
          - object
          - "null"
          additionalProperties:
            type: array
            items:
              type: string
          description: "By table, the columns to erase from the rows that refer to\
            \ these by foreign keys, or once did. `$all`, `$key`, `$actor` and `$context`\
            \ may stand among them."
        actor:
          type:
          - string
          - "null"
          description: Erases this actor from the entries of every table
    ForeignKeyInfo:
      required:
      - table
      - columns
      - parent
      - parentColumns
      - toKey
      description: A foreign key between two tables that have a history
      type: object
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        columns:
          type: array
          items:
            type: string
        parent:
          $ref: "#/components/schemas/TableName"
        parentColumns:
          type: array
          items:
            type: string
        toKey:
          type: boolean
          description: Whether `parentColumns` are the key by which the parent's rows
            are named
    ForeignKeyList:
      required:
      - items
      - hasMore
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/ForeignKeyInfo"
        hasMore:
          type: boolean
    Gap:
      type: object
      required:
      - table
      - reason
      description: A stretch in which the log does not tell what happened to a table.
        It may reach beyond the range.
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        from:
          type:
          - string
          - "null"
          description: Null if it reaches back to the beginning
          format: date-time
        to:
          type:
          - string
          - "null"
          description: Null while it lasts
          format: date-time
        reason:
          type: string
          description: "`purged`, `archived`, `before_tracking`, `not_granted`, or\
            \ the reason of the reset that began it. In partial net changes also `no_key`,\
            \ `key_erased` or `left_schema`."
        columns:
          type: array
          items:
            type: string
          description: "If present, only the values of these columns are in doubt"
    Grace:
      required:
      - retention
      - until
      description: "A longer retention that the table had, to which automatic cleanup\
        \ keeps for a day"
      type: object
      properties:
        retention:
          $ref: "#/components/schemas/Retention"
        until:
          $ref: "#/components/schemas/Instant"
    HistorySize:
      type: object
      required:
      - entries
      - bytes
      description: "The table's share of the log, estimated from a sample once the\
        \ log is large"
      properties:
        entries:
          type: integer
          format: int64
        bytes:
          type: integer
          format: int64
    Identity:
      required:
      - name
      - role
      - tables
      - schemas
      description: A credential's holder. `tables` and `schemas` are empty unless
        it is a restricted auditor.
      type: object
      properties:
        name:
          type: string
        role:
          $ref: "#/components/schemas/Role"
        keyId:
          description: Its `id` in /v1/keys. Absent for a JWT and for the configured
            admin key.
          type: string
          $ref: "#/components/schemas/UUID"
        tables:
          type: array
          items:
            type: string
        schemas:
          type: array
          items:
            type: string
    Instant:
      type: string
      format: date-time
      examples:
      - 2022-03-10T16:15:50Z
    KafkaDecimals:
      type: string
      enum:
      - string
      - precise
      - double
    KafkaTarget:
      type: object
      required:
      - bootstrapServers
      description: "A topic for each table, in Debezium's JSON envelope"
      properties:
        bootstrapServers:
          type: string
          examples:
          - "kafka-1:9092,kafka-2:9092"
        topicPrefix:
          type: string
          description: Topics are named prefix.schema.table. `tidemark` by default.
        schemas:
          type: boolean
          description: "Whether keys and values carry their schema, as with Kafka\
            \ Connect's `schemas.enable`"
        decimals:
          description: As Debezium's `decimal.handling.mode`. `string` by default.
          type: string
          $ref: "#/components/schemas/KafkaDecimals"
        properties:
          type: object
          additionalProperties:
            type: string
          description: "Settings of the producer, from a fixed list. Secret ones are\
            \ never shown, and stay if left out."
    KeyChange:
      type: object
      required:
      - from
      - to
      properties:
        from:
          type: array
          items:
            type: string
        to:
          type: array
          items:
            type: string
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
          type:
          - string
          - "null"
          maxLength: 100
          description: Who or what uses the key
        role:
          type: string
          enum:
          - admin
          - auditor
        tables:
          type:
          - array
          - "null"
          items:
            type: string
          description: The key stays with these tables when they are renamed
        schemas:
          type:
          - array
          - "null"
          items:
            type: string
        expiresAt:
          type:
          - string
          - "null"
          description: "The time at which it stops working. Default: never."
          examples:
          - 2099-01-01T00:00:00Z
      required:
      - role
    LeftOutColumn:
      type: object
      required:
      - column
      - reason
      properties:
        column:
          type: string
        reason:
          $ref: "#/components/schemas/Omission"
    LeftOutOfTable:
      required:
      - table
      - column
      - reason
      type: object
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        column:
          type: string
        reason:
          $ref: "#/components/schemas/Omission"
    LiveValue:
      type: object
      required:
      - table
      - key
      - columns
      description: A row in the database whose erased columns are not null
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        key:
          type: object
          additionalProperties: {}
        columns:
          type: array
          items:
            type: string
    Mutation:
      required:
      - op
      type: object
      properties:
        table:
          description: "Required, except for a call"
          anyOf:
          - $ref: "#/components/schemas/TableName"
          - type: "null"
        op:
          $ref: "#/components/schemas/WriteOp"
        key:
          description: "The row's key. An insert may give it in `values`, or leave\
            \ it to a default."
          type:
          - object
          - "null"
          additionalProperties: {}
        values:
          description: The columns to write
          type:
          - object
          - "null"
          additionalProperties: {}
        base:
          description: "What the client saw: for an update each column in `values`,\
            \ for a delete the row"
          type:
          - object
          - "null"
          additionalProperties: {}
        force:
          type: boolean
          description: Update or delete the row whatever it holds now
        upsert:
          type: boolean
          description: "For an update: insert the row if it is missing. `base` may\
            \ then be left out."
        ref:
          type:
          - string
          - "null"
          description: "On an insert, the client's name for the new row. On an update\
            \ or delete, that row in place of `key`."
        refs:
          type:
          - object
          - "null"
          additionalProperties:
            type: string
          description: "Columns or arguments that get the key of a row, each with\
            \ that row's `ref`"
        add:
          description: "For an update: amounts to add to number columns. They need\
            \ no `base`."
          type:
          - object
          - "null"
          additionalProperties: {}
        function:
          description: "For a call: one of the collection's functions"
          anyOf:
          - $ref: "#/components/schemas/TableName"
          - type: "null"
        args:
          description: "For a call: its arguments by name"
          type:
          - object
          - "null"
          additionalProperties: {}
    NetChangeItem:
      required:
      - table
      - op
      - version
      - committedAt
      description: "How one key differs between the start and the end of a range,\
        \ or a truncate"
      type: object
      properties:
        table:
          type: string
        op:
          type: string
          enum:
          - insert
          - update
          - delete
          - truncate
        key:
          type:
          - object
          - "null"
          additionalProperties: {}
        before:
          type:
          - object
          - "null"
          additionalProperties: {}
        after:
          type:
          - object
          - "null"
          additionalProperties: {}
        changed:
          type:
          - array
          - "null"
          items:
            type: string
        erased:
          type: array
          items:
            type: string
          description: "The columns that an erasure emptied, and $key, $actor or $context"
        unknown:
          type: array
          items:
            type: string
          description: "Columns that `before` or `after` leaves out, since a migration\
            \ in the range rewrote them"
        createdVersion:
          type:
          - integer
          - "null"
          format: int64
          description: "The version that inserted the row, if it is in the range"
        version:
          type: integer
          format: int64
          description: "Of the last change, as are committedAt, actor and context"
        committedAt:
          $ref: "#/components/schemas/Instant"
        actor:
          type:
          - string
          - "null"
        context:
          description: "What the writer set in tidemark.context: any JSON value"
    NetChangePage:
      required:
      - items
      - next
      - hasMore
      - until
      - gaps
      description: A page of net changes
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/NetChangeItem"
        next:
          type:
          - string
          - "null"
          description: Send it as cursor. Null at the end.
        hasMore:
          type: boolean
        until:
          type: string
          description: "The end of the range, and since of the next one"
        gaps:
          type: array
          items:
            $ref: "#/components/schemas/Gap"
          description: "Where the log does not tell what happened to a table of the\
            \ scope, in what is left of the range. No filter hides one, and a later\
            \ page may repeat it."
        completeFrom:
          description: "Only if no start was given: nothing after this time has been\
            \ purged. Null if nothing has been."
          type:
          - string
          - "null"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
    Omission:
      description: "Why a column's values are left out: the `table` or its `schema`\
        \ excludes it, it is `not_included`, the exclusion is `inherited` from another\
        \ table, it is `secret` (named like a credential), it is `derived` (generated\
        \ from a secret or excluded column), or it is `virtual`"
      type: string
      enum:
      - table
      - schema
      - not_included
      - inherited
      - secret
      - derived
      - virtual
    Op:
      type: string
      enum:
      - insert
      - update
      - delete
      - truncate
      - ddl
      - reset
      - erase
    OptionSource:
      type: string
      enum:
      - table
      - schema
      - default
    OptionSources:
      type: object
      required:
      - capture
      - includeColumns
      - key
      - retention
      - archiveAfter
      - hold
      description: Where each option comes from. `leftOut` says that for each exclusion.
      properties:
        capture:
          $ref: "#/components/schemas/OptionSource"
        includeColumns:
          $ref: "#/components/schemas/OptionSource"
        key:
          $ref: "#/components/schemas/OptionSource"
        retention:
          $ref: "#/components/schemas/OptionSource"
        archiveAfter:
          $ref: "#/components/schemas/OptionSource"
        hold:
          $ref: "#/components/schemas/OptionSource"
    Order:
      type: string
      enum:
      - asc
      - desc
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
          - on_hold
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
    PurgedTable:
      type: object
      required:
      - table
      - entries
      - retention
      - through
      - minToken
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        entries:
          type: integer
          format: int64
        retention:
          $ref: "#/components/schemas/Retention"
        through:
          description: The commit time of the newest of these entries
          type: string
          $ref: "#/components/schemas/Instant"
        minToken:
          type: string
          description: "The table's oldest valid token, as of this answer"
    PushConflict:
      required:
      - mutation
      - type
      - columns
      description: The first mutation that met a row other than the one it expected
      type: object
      properties:
        mutation:
          type: integer
          format: int32
          description: The mutation's index in its transaction
        type:
          $ref: "#/components/schemas/ConflictType"
        columns:
          type: array
          items:
            type: string
          description: "For `changed`, the columns that somebody else changed"
    PushRequest:
      required:
      - collection
      - clientId
      - transactions
      description: A device's offline work
      type: object
      properties:
        collection:
          type: string
        clientId:
          type: string
          description: "Names the device or installation, and with the user sets the\
            \ scope of transaction ids"
        transactions:
          type: array
          items:
            $ref: "#/components/schemas/PushTransaction"
    PushResponse:
      required:
      - results
      - keepKey
      description: "One result for each transaction, in order"
      type: object
      properties:
        results:
          type: array
          items:
            $ref: "#/components/schemas/PushResult"
        keepKey:
          type: string
          description: "32 bytes in base64, always the same for this user and clientId.\
            \ A device encrypts with it the transactions that it keeps in case of\
            \ a restore."
    PushResult:
      type: object
      required:
      - id
      - status
      - rows
      description: What became of one transaction
      properties:
        id:
          type: string
        status:
          $ref: "#/components/schemas/PushStatus"
        version:
          type: integer
          format: int64
          description: "If applied: a pull that reaches this version includes the\
            \ transaction"
        rows:
          type: array
          items:
            $ref: "#/components/schemas/PushedRow"
          description: "If applied, one for each mutation but calls; for a conflict,\
            \ the row in conflict"
        refs:
          description: "If applied: for each `ref` that its inserts gave, the new\
            \ row's key"
          type: object
          additionalProperties: {}
        calls:
          type: array
          items:
            $ref: "#/components/schemas/CallResult"
          description: "If applied: what its calls returned"
        conflict:
          $ref: "#/components/schemas/PushConflict"
        constraint:
          type: string
          description: "If a constraint rejected the transaction, its name"
        problem:
          $ref: "#/components/schemas/Problem"
    PushStatus:
      type: string
      enum:
      - applied
      - conflict
      - rejected
      - skipped
      - retry
    PushTransaction:
      type: object
      required:
      - id
      - mutations
      description: "Mutations that apply in order, all or none"
      properties:
        id:
          type: string
          description: "Never used for other work by this user and client, such as\
            \ a UUID"
        dependsOn:
          type:
          - array
          - "null"
          items:
            type: string
          description: "Ids of this client's earlier transactions, without which this\
            \ one is skipped"
        mutations:
          type: array
          items:
            $ref: "#/components/schemas/Mutation"
    PushedRow:
      type: object
      required:
      - mutation
      - table
      - key
      - changed
      description: The server's row for one mutation
      properties:
        mutation:
          type: integer
          format: int32
          description: The mutation's index in its transaction
        table:
          $ref: "#/components/schemas/TableName"
        key:
          type: object
          additionalProperties: {}
        row:
          description: Null if the row is gone or the user may not see it
          type:
          - object
          - "null"
          additionalProperties: {}
        changed:
          type: array
          items:
            type: string
          description: "The columns that the transaction changed, by way of defaults\
            \ and triggers too"
    ReceiptsRequest:
      required:
      - clientId
      - ids
      description: Transactions of one device to look up
      type: object
      properties:
        clientId:
          type: string
        ids:
          type: array
          items:
            type: string
    ReceiptsResponse:
      required:
      - applied
      - keepKey
      description: Which of a device's transactions the database has
      type: object
      properties:
        applied:
          type: array
          items:
            type: string
          description: "Those of the ids that have applied, in the order asked"
        keepKey:
          type: string
          description: "32 bytes in base64, always the same for this user and clientId.\
            \ A device encrypts with it the transactions that it keeps in case of\
            \ a restore."
    Relabelling:
      type: object
      required:
      - name
      - from
      - to
      properties:
        name:
          type: string
        from:
          type: string
        to:
          type: string
    Relation:
      type: string
      enum:
      - atOrBefore
      - before
      - atOrAfter
      - after
    Removal:
      type: object
      required:
      - id
      - kind
      - at
      description: A purge or an erasure on record
      properties:
        id:
          type: integer
          format: int64
          description: "Its link in the chain, which is also an erasure's id"
        kind:
          type: string
          enum:
          - purge
          - erasure
        at:
          $ref: "#/components/schemas/Instant"
        table:
          $ref: "#/components/schemas/TableName"
        fromVersion:
          type: integer
          format: int64
          description: "Of an erasure: the first version that it touched"
        toVersion:
          type: integer
          format: int64
          description: The last version that it touched
        committedAt:
          description: "Of a purge: the commit time of `toVersion`"
          type: string
          $ref: "#/components/schemas/Instant"
        actor:
          type: string
          description: Who asked for it; `retention` for a scheduled cleanup
        erased:
          type: array
          items:
            type: string
          description: "Of an erasure: column names, `$key`, `$actor`, `$context`"
        entries:
          type: integer
          format: int64
          description: "Of an erasure: how many entries it touched"
    RemovalPage:
      required:
      - items
      - hasMore
      description: "Purges and erasures, oldest first"
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Removal"
        next:
          type:
          - string
          - "null"
        hasMore:
          type: boolean
    Renaming:
      type: object
      required:
      - from
      - to
      properties:
        from:
          type: string
        to:
          type: string
    Retention:
      description: "An ISO 8601 duration, or `forever`"
      type: string
      examples:
      - P60D
    RetentionPolicy:
      description: The retention of tables that have none of their own. A member left
        out stays as it is.
      type: object
      properties:
        retention:
          anyOf:
          - $ref: "#/components/schemas/Retention"
          - type: "null"
        archiveAfter:
          $ref: "#/components/schemas/ArchiveAfter"
        autoCleanup:
          type:
          - boolean
          - "null"
          description: Whether expired entries are purged without being asked
    Retyping:
      type: object
      required:
      - name
      - from
      - to
      properties:
        name:
          type: string
        from:
          type: string
        to:
          type: string
        lossless:
          type: boolean
          description: "Every value is the same as before, though its JSON may have\
            \ the new type's form"
    RevertChange:
      type: object
      description: One write. An update shows the row as the transaction left and
        found it.
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        op:
          $ref: "#/components/schemas/Op"
        key:
          type: object
          additionalProperties: {}
        before:
          type:
          - object
          - "null"
          additionalProperties: {}
        after:
          type:
          - object
          - "null"
          additionalProperties: {}
    RevertConflictRow:
      type: object
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        key:
          type: object
          additionalProperties: {}
        reason:
          type: string
        columns:
          type: array
          items:
            type: string
    Reverted:
      required:
      - reverted
      - dryRun
      - changes
      - total
      description: "What a revert did, or would do"
      type: object
      properties:
        reverted:
          type: integer
          format: int64
          description: The version that was undone
        dryRun:
          type: boolean
        version:
          type:
          - integer
          - "null"
          format: int64
          description: "The new transaction. Null for a dry run, or if nothing changed."
        changes:
          type: array
          items:
            $ref: "#/components/schemas/RevertChange"
          description: "The first 1,000 writes"
        total:
          type: integer
          format: int32
          description: How many writes there are
    RewindRequest:
      required:
      - to
      type: object
      properties:
        to:
          type:
          - string
          - "null"
          description: "`now`, `snapshot`, a token, a time, or the `skipTo` of `lastError`"
    Role:
      type: string
      enum:
      - admin
      - auditor
      - user
    Row:
      type: object
      required:
      - key
      - row
      properties:
        key:
          type: object
          additionalProperties: {}
        row:
          type: object
          additionalProperties: {}
        version:
          type:
          - integer
          - "null"
          format: int64
          description: Of its last change until then; null beyond history
        createdVersion:
          type:
          - integer
          - "null"
          format: int64
          description: Of its insert; null beyond history
        context:
          description: Of its last change until then
        erased:
          type:
          - array
          - "null"
          items:
            type: string
          description: Columns that are null only because their values were erased
        unknown:
          type:
          - array
          - "null"
          items:
            type: string
          description: "Columns that `row` leaves out: a migration took their values,\
            \ and the log never had them"
    RowPage:
      required:
      - items
      - hasMore
      - version
      - committedAt
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Row"
        next:
          type:
          - string
          - "null"
          description: The next page's `cursor`. A page may be empty and still have
            one.
        hasMore:
          type: boolean
        version:
          type: integer
          format: int64
          description: The last commit that the rows reflect
        committedAt:
          $ref: "#/components/schemas/Instant"
    RxdbCheckpoint:
      required:
      - token
      type: object
      properties:
        token:
          type: string
    RxdbPull:
      required:
      - documents
      - checkpoint
      - reload
      - hasMore
      description: "What a pull handler returns, and two flags"
      type: object
      properties:
        documents:
          type: array
          items: {}
        checkpoint:
          $ref: "#/components/schemas/RxdbCheckpoint"
        reload:
          type: boolean
          description: Documents pulled before this page are void. Those that still
            exist follow.
        hasMore:
          type: boolean
          description: True for a short page only if it is very large
    RxdbPush:
      required:
      - conflicts
      - rejected
      type: object
      properties:
        conflicts:
          description: "What a push handler returns: the server's document for each\
            \ conflict or rejection"
          type: array
          items: {}
        rejected:
          type: array
          items:
            $ref: "#/components/schemas/RxdbRejection"
          description: The writes that a constraint or a rule refused
    RxdbRejection:
      type: object
      required:
      - id
      - problem
      properties:
        id:
          type: string
        problem:
          $ref: "#/components/schemas/Problem"
    RxdbWrite:
      required:
      - newDocumentState
      description: One of a push handler's rows
      type: object
      properties:
        assumedMasterState: {}
        newDocumentState: {}
    SchemaDiff:
      type: object
      description: "What a schema change did to one table, read from the catalogs.\
        \ Empty parts are left out."
      properties:
        added:
          type: array
          items:
            $ref: "#/components/schemas/AddedColumn"
          description: New columns
        dropped:
          type: array
          items:
            $ref: "#/components/schemas/TypedColumn"
          description: Dropped columns
        renamed:
          type: array
          items:
            $ref: "#/components/schemas/Renaming"
          description: Renamed columns
        retyped:
          type: array
          items:
            $ref: "#/components/schemas/Retyping"
          description: "Columns whose type, or the make-up of whose type, changed,\
            \ or that `USING` rewrote"
        relabelled:
          type: array
          items:
            $ref: "#/components/schemas/Relabelling"
          description: "Columns in whose values, and arrays of them, an enum label\
            \ has a new name"
        altered:
          type: array
          items:
            type: string
          description: "Columns that gained or lost NOT NULL, a default or generation"
        key:
          $ref: "#/components/schemas/KeyChange"
        name:
          $ref: "#/components/schemas/Renaming"
        indexesAdded:
          type: array
          items:
            type: string
        indexesDropped:
          type: array
          items:
            type: string
        constraintsAdded:
          type: array
          items:
            type: string
        constraintsDropped:
          type: array
          items:
            type: string
        partitionsAdded:
          type: array
          items:
            type: string
        partitionsDropped:
          type: array
          items:
            type: string
    SchemaList:
      required:
      - items
      - hasMore
      description: "All tracked schemas, by name"
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/TrackedSchemaInfo"
        hasMore:
          type: boolean
    SkippedTable:
      required:
      - table
      - reason
      type: object
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        reason:
          type: string
    Subscription:
      type: object
      required:
      - name
      - definition
      - outlet
      - state
      - lag
      - gaps
      description: "A subscription, and how its delivery goes"
      properties:
        name:
          type: string
        definition:
          description: "As a PUT takes it, without secrets"
          type: object
          $ref: "#/components/schemas/SubscriptionDefinition"
        outlet:
          type: string
          enum:
          - webhook
          - kafka
          - acknowledged
        state:
          $ref: "#/components/schemas/SubscriptionState"
        position:
          type:
          - string
          - "null"
          description: "A token of /v1/changes, up to which all has been delivered.\
            \ Null while nothing of the scope is tracked."
        lag:
          $ref: "#/components/schemas/SubscriptionLag"
        lastError:
          anyOf:
          - $ref: "#/components/schemas/SubscriptionError"
          - type: "null"
        gaps:
          type: array
          items:
            $ref: "#/components/schemas/Gap"
          description: The latest gaps that it has met since it was last resumed or
            rewound
        deliveredAt:
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        secret:
          type: string
          description: "The webhook's signing secret, only in the answer that makes\
            \ it"
    SubscriptionDefinition:
      type: object
      description: "Which changes go where. With neither `webhook` nor `kafka`, a\
        \ consumer reads and acknowledges them."
      properties:
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableName"
          description: "These tables, through renames. With no scope, the whole database."
        schema:
          type: string
        collection:
          type: string
        op:
          type: array
          items:
            $ref: "#/components/schemas/Op"
          description: This and the following filters are those of /v1/changes
        column:
          type: string
        actor:
          type: string
        key: {}
        related:
          type: boolean
        where: {}
        search:
          type: string
        context: {}
        dbUser:
          type: string
        start:
          type: string
          description: "`now` (the default), a token, a time, or `snapshot`: existing\
            \ rows first, and again after a reset"
        maxLag:
          type: string
          description: "How long beyond retention unsent entries are kept: an ISO\
            \ 8601 duration or `forever`. `P7D` by default."
        webhook:
          $ref: "#/components/schemas/WebhookTarget"
        kafka:
          $ref: "#/components/schemas/KafkaTarget"
    SubscriptionError:
      type: object
      required:
      - at
      - code
      - message
      description: What last went wrong. It stays after the subscription has recovered.
      properties:
        at:
          $ref: "#/components/schemas/Instant"
        code:
          type: string
          description: "`delivery_failed`, `gap`, `restored`, `failover`, or a problem's\
            \ code such as `too_large` or `token_expired`"
        message:
          type: string
        skipTo:
          type: string
          description: "For an entry that is too large: rewind to this token to go\
            \ on without it"
    SubscriptionLag:
      type: object
      required:
      - seconds
      description: The age and commit time of the oldest entry that it has yet to
        pass
      properties:
        seconds:
          type: number
          format: double
        since:
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
    SubscriptionList:
      required:
      - items
      - hasMore
      description: "All subscriptions, by name"
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Subscription"
        hasMore:
          type: boolean
    SubscriptionPage:
      required:
      - items
      - next
      - hasMore
      - gaps
      description: A page of a subscription
      type: object
      properties:
        items:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: "Entries of /v1/changes, each with a stable `id`. Those of\
            \ a snapshot have the `op` `snapshot`, and no `token`."
        next:
          type: string
          description: "Acknowledge it, or send it as since"
        hasMore:
          type: boolean
        gaps:
          type: array
          items:
            $ref: "#/components/schemas/Gap"
    SubscriptionState:
      description: "`incomplete` still delivers, but has met a gap or a failover.\
        \ `failed` waits for an admin."
      type: string
      enum:
      - active
      - snapshotting
      - incomplete
      - retrying
      - paused
      - failed
    SyncItem:
      required:
      - table
      - op
      description: One step for the client's copy
      type: object
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        op:
          type: string
          description: "`upsert` replaces the row. `delete` removes it if it is there.\
            \ `clear` empties the table. `alter`, sent only with `features=alter`,\
            \ applies `drop`, `rename` and `set` to every row, in that order."
          enum:
          - upsert
          - delete
          - clear
          - alter
        key:
          type: object
          additionalProperties: {}
          description: Absent from a clear and an alter
        row:
          type: object
          additionalProperties: {}
          description: Only in an upsert. A column that it lacks is null.
        tooLarge:
          type: boolean
          description: "Only in a delete: the row exists, but is too large to send"
        drop:
          type: array
          items:
            type: string
          description: "Only in an alter: the columns to remove"
        rename:
          type: object
          additionalProperties:
            type: string
          description: "Only in an alter: each old name with its new one. All change\
            \ at once."
        set:
          type: object
          additionalProperties: {}
          description: "Only in an alter: values that every row gets"
    SyncPage:
      required:
      - items
      - next
      - hasMore
      description: One page of the sync loop
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/SyncItem"
        next:
          type: string
          description: Send it as `since`. Store it in the same transaction as the
            items.
        hasMore:
          type: boolean
          description: False when the client holds its scope as of one commit
        version:
          type: integer
          format: int64
          description: That commit. Present whenever `hasMore` is false.
        behind:
          type: boolean
          description: Present if there were later commits before this request. The
            next call goes on to them.
        tablesWithoutKey:
          type: array
          items:
            $ref: "#/components/schemas/TableName"
          description: Tables of the schema or database that are left out because
            they have no key
    TableColumn:
      type: object
      required:
      - name
      - kind
      properties:
        name:
          type: string
        kind:
          type: string
          description: "What decides the JSON form, such as `bool`, `int4`, `int8`,\
            \ `numeric`, `float8`, `json`, `array` or `text`"
    TableCounts:
      type: object
      properties:
        truncate:
          type: integer
          format: int64
        insert:
          type: integer
          format: int64
        update:
          type: integer
          format: int64
        reset:
          type: integer
          format: int64
        delete:
          type: integer
          format: int64
        ddl:
          type: integer
          format: int64
        table:
          $ref: "#/components/schemas/TableName"
    TableGrant:
      type: object
      required:
      - table
      - where
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        where:
          description: "The rows that a user sees: `\"all\"`, or an object of column\
            \ names to tests, which must all hold. The tests are `equals`, `claim`,\
            \ `lt`, `lte`, `gt`, `gte`, `not` and `in` (with `table`, `column` and\
            \ `where`). Beside the columns may stand `anyOf`, `allOf`, `not`, `claims`\
            \ and `exists`."
        subset:
          description: "Narrows `where` to what a device wants now. A value may be\
            \ `{\"param\": name}`."
        columns:
          description: "The columns that a user sees beside the key: a list, an object\
            \ of the names that devices use to columns, or `\"all\"`, which takes\
            \ later ones too. Default: those that the table has now."
        history:
          type: boolean
          description: Whether a user may read the history of a row that this rule
            shows
        write:
          type: array
          items:
            $ref: "#/components/schemas/AllowedWrite"
          description: "What a user may push. Default: nothing."
        writeColumns:
          type: array
          items:
            type: string
          description: "The columns that a user may write. Default: the visible ones."
        writeWhere:
          description: "Narrows the rows that a user may write: a condition, or one\
            \ each for `insert`, `update` and `delete`"
        check:
          description: "What a row must meet after a write, in place of `where` and\
            \ `writeWhere`"
    TableInfo:
      required:
      - table
      - tracked
      - status
      - columns
      - leftOut
      description: A table and how it is tracked
      type: object
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        tracked:
          type: boolean
        status:
          $ref: "#/components/schemas/TableStatus"
        problem:
          type:
          - string
          - "null"
          description: "Why it is not being captured, or cannot be"
        columns:
          type: array
          items:
            $ref: "#/components/schemas/ColumnInfo"
        key:
          type:
          - array
          - "null"
          items:
            type: string
          description: "The key's columns, or null if it has none"
        options:
          description: "All that apply, with today's column names, ready to send back\
            \ in a PUT"
          type: object
          $ref: "#/components/schemas/TrackingOptions"
        ownOptions:
          description: Those of `options` that were set on the table itself
          type: object
          $ref: "#/components/schemas/TrackingOptions"
        optionSources:
          $ref: "#/components/schemas/OptionSources"
        leftOut:
          type: array
          items:
            $ref: "#/components/schemas/LeftOutColumn"
          description: The columns whose values are not captured
        effectiveRetention:
          $ref: "#/components/schemas/Retention"
        effectiveArchiveAfter:
          $ref: "#/components/schemas/ArchiveAfter"
        grace:
          $ref: "#/components/schemas/Grace"
        ddlSource:
          $ref: "#/components/schemas/DdlSource"
        health:
          $ref: "#/components/schemas/CaptureHealth"
        size:
          $ref: "#/components/schemas/HistorySize"
        archive:
          $ref: "#/components/schemas/ArchiveSize"
        minToken:
          type: string
          description: The oldest valid token in this table's scope
    TableKeys:
      type: object
      required:
      - table
      - key
      - columns
      - references
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        key:
          type: array
          items:
            type: string
        columns:
          type: array
          items:
            $ref: "#/components/schemas/TableColumn"
          description: "The columns that the caller's claims can get, in table order"
        references:
          type: array
          items:
            $ref: "#/components/schemas/TableReference"
          description: The foreign keys from columns that the caller gets to the key
            of a table of the collection
    TableList:
      required:
      - items
      - hasMore
      description: "All matching tables, by name"
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/TableInfo"
        hasMore:
          type: boolean
    TableName:
      type: string
      description: A table's name in SQL syntax
      examples:
      - public.orders
    TableReference:
      type: object
      required:
      - columns
      - table
      - key
      properties:
        columns:
          type: array
          items:
            type: string
          description: In the order of `key`
        table:
          $ref: "#/components/schemas/TableName"
        key:
          type: array
          items:
            type: string
    TableStatus:
      type: string
      enum:
      - capturing
      - interrupted
      - suspended
      - dropped
      - untracked
    TokenExplanation:
      required:
      - scope
      - version
      description: What a token stands for
      type: object
      properties:
        scope:
          $ref: "#/components/schemas/TokenScope"
        version:
          type: integer
          format: int64
        position:
          type:
          - integer
          - "null"
          format: int32
          description: The entry that it follows; null if it covers its whole transaction
        committedAt:
          type:
          - string
          - "null"
          description: Null before the first commit
          format: date-time
        valid:
          type:
          - boolean
          - "null"
          description: Null if that depends on tables that the token does not name
        problem:
          description: What a read from this token would answer
          type: object
          $ref: "#/components/schemas/Problem"
    TokenInfo:
      required:
      - token
      - version
      - minToken
      description: A position in a scope's log
      type: object
      properties:
        token:
          type: string
        version:
          type: integer
          format: int64
        committedAt:
          type:
          - string
          - "null"
          description: Null before the first commit
          format: date-time
        minToken:
          type: string
          description: The oldest token that is still valid in this scope
    TokenScope:
      type: object
      required:
      - type
      description: "A token of more than eight tables, or of a scope that is gone,\
        \ gives only the type"
      properties:
        type:
          type: string
          enum:
          - database
          - schema
          - tables
          - collection
        tables:
          type: array
          items:
            type: string
        schema:
          type: string
        collection:
          type: string
    TrackedSchemaInfo:
      required:
      - schema
      - options
      - tables
      - skipped
      - leftOut
      type: object
      properties:
        schema:
          type: string
        options:
          $ref: "#/components/schemas/TrackingOptions"
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableName"
          description: The schema's tracked tables
        skipped:
          type: array
          items:
            $ref: "#/components/schemas/SkippedTable"
          description: Its other tables
        leftOut:
          type: array
          items:
            $ref: "#/components/schemas/LeftOutOfTable"
          description: The columns of its tracked tables whose values are not captured
    TrackingOptions:
      description: "In a PUT, a member that is left out stays as it is, and null clears\
        \ one"
      type: object
      properties:
        capture:
          description: '`rows` (the default) keeps values; `keys` keeps keys and changed
            column names'
          type: string
          $ref: "#/components/schemas/CaptureMode"
        excludeColumns:
          type: array
          items:
            type: string
          description: Columns whose values are never kept or served. They stay excluded
            when renamed.
        includeColumns:
          type: array
          items:
            type: string
          description: The only columns to capture beside the key. Columns added later
            are left out.
        keepColumns:
          type: array
          items:
            type: string
          description: "Columns to capture though they are named like credentials,\
            \ or another table excludes them"
        excludeTables:
          type: array
          items:
            type: string
          description: "Of a schema only: tables to skip. `*` stands for any text,\
            \ as in `tmp_*`."
        key:
          type: string
          description: "A unique index on non-null columns, to use in place of the\
            \ primary key"
        retention:
          $ref: "#/components/schemas/Retention"
        archiveAfter:
          $ref: "#/components/schemas/ArchiveAfter"
        hold:
          type: boolean
          description: Stops every purge and erasure of the history
    Transaction:
      type: object
      required:
      - version
      - committedAt
      - sealedAt
      - entries
      - tables
      - since
      - until
      description: A committed transaction. Who and why are those of its first entry
        that matches.
      properties:
        version:
          type: integer
          format: int64
        committedAt:
          type: string
          format: date-time
        sealedAt:
          type: string
          description: The true commit lies between `committedAt` and this
          format: date-time
        actor:
          type:
          - string
          - "null"
        context:
          description: Any JSON
        dbUser:
          type:
          - string
          - "null"
        dbRole:
          type:
          - string
          - "null"
        entries:
          type: integer
          format: int64
        tables:
          type: array
          items:
            $ref: "#/components/schemas/TableCounts"
        since:
          type: string
          description: "With `until`, the range of its entries in /v1/changes, in\
            \ the same scope"
        until:
          type: string
        gaps:
          type: array
          items:
            $ref: "#/components/schemas/Gap"
          description: "Only when it is asked for by itself, and there are any: the\
            \ tables whose part in it is not known"
    TransactionPage:
      required:
      - items
      - hasMore
      - gaps
      type: object
      properties:
        items:
          type: array
          items:
            $ref: "#/components/schemas/Transaction"
        next:
          type:
          - string
          - "null"
          description: The next page's `cursor`
        hasMore:
          type: boolean
        completeFrom:
          description: "If no start was given and history has been purged: nothing\
            \ after this time has been"
          anyOf:
          - $ref: "#/components/schemas/Instant"
          - type: "null"
        gaps:
          type: array
          items:
            $ref: "#/components/schemas/Gap"
          description: "Where the log does not tell what happened to a table of the\
            \ scope, in what is left of the range. No filter hides one, and a later\
            \ page may repeat it."
        searchedTo:
          type: string
          description: "Only in a search that has more: the commit time that it has\
            \ got to"
          format: date-time
    TypedColumn:
      type: object
      required:
      - name
      - type
      properties:
        name:
          type: string
        type:
          type: string
    UUID:
      type: string
      format: uuid
      pattern: "[a-fA-F0-9]{8}-[a-fA-F0-9]{4}-[a-fA-F0-9]{4}-[a-fA-F0-9]{4}-[a-fA-F0-9]{12}"
    UnnamedWriter:
      type: object
      required:
      - table
      - changes
      properties:
        table:
          $ref: "#/components/schemas/TableName"
        dbUser:
          type:
          - string
          - "null"
        changes:
          type: integer
          format: int32
    Verdict:
      type: object
      required:
      - intact
      - anchored
      - fromVersion
      - toVersion
      - entries
      - purges
      - erasures
      description: The result of verifying the log
      properties:
        intact:
          type: boolean
        anchored:
          type: boolean
          description: "Whether a digest was given. Without one, a recomputed chain\
            \ passes."
        fromVersion:
          type: integer
          format: int64
          description: The oldest version whose entries were checked; 0 if none were
        toVersion:
          type: integer
          format: int64
          description: The newest version up to which the entries match the chain
        entries:
          type: integer
          format: int64
          description: How many entries were checked
        firstBadVersion:
          type:
          - integer
          - "null"
          format: int64
          description: "Where the damage begins, if that can be told"
        problem:
          type:
          - string
          - "null"
          description: What is wrong
        purges:
          type: array
          items:
            $ref: "#/components/schemas/Removal"
          description: Since the digest. Check that each was meant to happen.
        erasures:
          type: array
          items:
            $ref: "#/components/schemas/Removal"
          description: Since the digest. Check that each was meant to happen.
        next:
          type:
          - string
          - "null"
          description: "Set if there are over 10,000 of those: the `cursor` for /v1/integrity/removals"
    VerificationLine:
      description: "One line of a running verification. The last has `result`, or\
        \ `error` if it broke off."
      type: object
      properties:
        progress:
          $ref: "#/components/schemas/VerificationProgress"
        result:
          $ref: "#/components/schemas/Verdict"
        error:
          $ref: "#/components/schemas/Problem"
    VerificationProgress:
      type: object
      properties:
        version:
          type: integer
          format: int64
        lastVersion:
          type: integer
          format: int64
        entries:
          type: integer
          format: int64
    WaitingPart:
      type: object
      required:
      - path
      - reason
      properties:
        path:
          type: string
        reason:
          type: string
    WatermelonPull:
      required:
      - changes
      - timestamp
      - experimentalStrategy
      description: What pullChanges returns
      type: object
      properties:
        changes:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/WatermelonTableChanges"
        timestamp:
          type: integer
          format: int64
          description: Names this position. Do not read it as a time.
        experimentalStrategy:
          description: Names the tables that are sent whole
    WatermelonTableChanges:
      required:
      - created
      - updated
      - deleted
      description: "One table's changes, as WatermelonDB gives and takes them"
      type: object
      properties:
        created:
          type: array
          items: {}
        updated:
          type: array
          items: {}
        deleted:
          type: array
          items:
            type: string
    WebhookTarget:
      type: object
      required:
      - url
      description: "Pages are posted here, signed by the Standard Webhooks scheme"
      properties:
        url:
          type: string
        secret:
          type: string
          description: "`whsec_` and 24 to 64 bytes in base64. Left out, one is made,\
            \ or the present one stays."
          writeOnly: true
    WriteOp:
      type: string
      enum:
      - insert
      - update
      - delete
      - call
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
- name: Audit
  description: "Past states, transactions, revert and erasure"
- name: Changes
  description: "Tokens, changes, net changes and schema history"
- name: Collections
  description: "The tables, rows and columns that end users may sync and push"
- name: Configuration
  description: "Tracking, retention, collections and subscriptions as one document"
- name: Integrity
  description: Evidence that the log was not altered
- name: Keys
  description: API keys for admins and auditors
- name: Push
  description: Uploads of offline work
- name: Retention
  description: How long changes are kept
- name: RxDB
  description: RxDB's replication protocol over one table of a collection
- name: Subscriptions
  description: "Changes delivered to webhooks, Kafka and consumers that acknowledge\
    \ them"
- name: Sync
  description: "Keep a copy of tables up to date, online or offline"
- name: Tracking
  description: "Which tables are tracked, and how"
- name: WatermelonDB
  description: WatermelonDB's sync protocol over a collection
paths:
  /v1/activity:
    get:
      summary: Count entries per bucket of time and operation
      operationId: getActivity
      tags:
      - Audit
      parameters:
      - description: "The most buckets to give, from 2 to 500"
        name: buckets
        in: query
        schema:
          type: integer
          format: int32
          default: 60
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: "Start at this commit time: ISO 8601 with an offset, a date,\
          \ or relative like -PT2H"
        name: from
        in: query
        schema:
          type: string
      - description: "Answer with what is known, and name the rest in `gaps`, in place\
          \ of a 410"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: Start after this token
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: End before this commit time
        name: to
        in: query
        schema:
          type: string
      - description: End with this token
        name: until
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "The counts. With no range, of all history that is kept."
          content:
            application/json:
              example:
                from: 2027-01-02T09:00:00Z
                to: 2027-01-02T10:00:00Z
                bucketSeconds: 3600
                total: 3
                gaps: []
                buckets:
                - at: 2027-01-02T09:00:00Z
                  insert: 1
                  update: 2
                  delete: 0
                  truncate: 0
                  ddl: 0
                  reset: 0
              schema:
                $ref: "#/components/schemas/Activity"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked: the scope names a table that has no history"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:table_not_tracked
                title: Table is not tracked
                status: 404
                code: table_not_tracked
                detail: the scope names a table that has no history
        "410":
          description: "token_expired, token_diverged or history_incomplete: the range\
            \ cannot be answered in full"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: the range cannot be answered in full
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/admin-events:
    get:
      summary: "List changes to tracking, retention, collections and keys, and erasures\
        \ and reverts"
      operationId: listAdminEvents
      tags:
      - Integrity
      parameters:
      - name: action
        in: query
        schema:
          type: string
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          format: int32
          default: 1000
      - name: subject
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "A page of events, newest first"
          content:
            application/json:
              example:
                items:
                - id: 3
                  at: 2027-01-02T09:30:00Z
                  actor: admin
                  action: transaction.revert
                  subject: "42"
                  details: null
                  link: 18
                next: null
                hasMore: false
              schema:
                $ref: "#/components/schemas/AdminEventPage"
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
        - auditor
  /v1/archive:
    get:
      summary: "Read the archive's size, reach and state"
      operationId: getArchive
      tags:
      - Retention
      responses:
        "200":
          description: The archive
          content:
            application/json:
              example:
                url: s3://history/tidemark
                problem: null
                files: 365
                entries: 12000000
                bytes: 780000000
                from: 2026-01-01T00:00:02Z
                through: 2026-12-31T23:59:58Z
              schema:
                $ref: "#/components/schemas/ArchiveStatus"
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
  /v1/attribution:
    get:
      summary: Count the newest changes that have no actor
      operationId: getAttribution
      tags:
      - Audit
      parameters:
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: "Start at this commit time: ISO 8601 with an offset, a date,\
          \ or relative like -PT2H"
        name: from
        in: query
        schema:
          type: string
      - description: "Answer with what is known, and name the rest in `gaps`, in place\
          \ of a 410"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: Start after this token
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: End before this commit time
        name: to
        in: query
        schema:
          type: string
      - description: End with this token
        name: until
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "The counts, with the tables and logins of those changes"
          content:
            application/json:
              example:
                changes: 5000
                withoutActor: 120
                from: 2027-01-02T09:00:00Z
                writers:
                - table: public.orders
                  dbUser: cron
                  changes: 120
              schema:
                $ref: "#/components/schemas/Attribution"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked: the scope names a table that has no history"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:table_not_tracked
                title: Table is not tracked
                status: 404
                code: table_not_tracked
                detail: the scope names a table that has no history
        "410":
          description: "token_expired, token_diverged or history_incomplete: the range\
            \ cannot be answered in full"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: the range cannot be answered in full
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/changes:
    get:
      summary: Read every change in a range
      description: "An end user may read one row's history, with `collection`, `table`\
        \ and `key`, where its rule has `history`."
      operationId: listChanges
      tags:
      - Changes
      parameters:
      - description: Only entries with exactly this actor
        name: actor
        in: query
        schema:
          type: string
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: "Only updates that changed this column, also under an earlier\
          \ name"
        name: column
        in: query
        schema:
          type: string
      - description: Only entries whose context contains this JSON
        name: context
        in: query
        schema:
          type: string
      - description: "With order=desc: `next` of the page before"
        name: cursor
        in: query
        schema:
          type: string
      - description: Only entries of exactly this database login
        name: dbUser
        in: query
        schema:
          type: string
      - description: "Start at this commit time: ISO 8601 with an offset, a date,\
          \ or relative like -PT2H"
        name: from
        in: query
        schema:
          type: string
      - description: "One row's history, with the truncates and resets of its table.\
          \ A JSON object such as `{\"id\": 7}`, in a scope of one table."
        name: key
        in: query
        schema:
          type: string
      - description: "Items per page: 1,000 by default, at most 50,000. A page also\
          \ ends at about 8 MB."
        name: limit
        in: query
        schema:
          type: integer
          format: int32
      - description: Only these operations. May be repeated.
        name: op
        in: query
        schema:
          type: array
          items:
            $ref: "#/components/schemas/Op"
      - name: order
        in: query
        schema:
          allOf:
          - $ref: "#/components/schemas/Order"
          - default: asc
      - description: "Answer with what is known, and name the rest in `gaps`, in place\
          \ of a 410"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      - description: "With `table` and `key`: also the rows that refer to that one\
          \ by foreign keys, at any depth, deleted ones too"
        name: related
        in: query
        schema:
          type: boolean
          default: false
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: "Only entries with this text in a value, the key, the actor or\
          \ the context, in any letter case"
        name: search
        in: query
        schema:
          type: string
      - description: Start after this token
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: End before this commit time
        name: to
        in: query
        schema:
          type: string
      - description: End with this token
        name: until
        in: query
        schema:
          type: string
      - description: "Seconds, up to 300, to hold an empty answer"
        name: wait
        in: query
        schema:
          type: integer
          format: int32
          default: 0
      - description: "Only entries whose old or new row meets this condition. JSON\
          \ in the language of collections, such as `{\"price\": {\"gt\": 100}}`."
        name: where
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "A page of entries, or the whole range as an export"
          content:
            application/json:
              example:
                gaps: []
                items:
                - token: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                  version: 42
                  committedAt: 2027-01-02T09:30:00.123456Z
                  position: 0
                  actor: user-17
                  context:
                    reason: refund
                  dbUser: shop
                  dbRole: shop_writer
                  table: public.orders
                  op: update
                  key:
                    id: "7"
                  changed:
                  - status
                  before:
                    id: "7"
                    status: new
                  after:
                    id: "7"
                    status: paid
                  last: true
                next: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                hasMore: false
              schema:
                $ref: "#/components/schemas/ChangePage"
            application/x-ndjson:
              example: |
                {"token":"EE3xAYsxASoAwOSn8bDJmQM2cFqV","version":42,"committedAt":"2027-01-02T09:30:00.123456Z","position":0,"actor":"user-17","context":{"reason":"refund"},"dbUser":"shop","dbRole":"shop_writer","table":"public.orders","op":"update","key":{"id":"7"},"changed":["status"],"before":{"id":"7","status":"new"},"after":{"id":"7","status":"paid"},"last":true}
              schema:
                type: string
            text/csv:
              example: "version,position,committedAt,table,op,key,previousKey,changed,before,after,beforeText,reason,command,statement,diff,erased,actor,context,dbUser,dbRole,last,token"
              schema:
                type: string
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked or not_found: the scope names nothing that\
            \ is tracked."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: the scope names nothing that is tracked.
        "410":
          description: "token_expired or history_incomplete: the range reaches into\
            \ purged history, or into archived history on a call other than /v1/changes.\
            \ token_diverged: the token is from another database, or from a future\
            \ lost in a restore."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: "the range reaches into purged history, or into archived history\
                  \ on a call other than /v1/changes. token_diverged: the token is\
                  \ from another database, or from a future lost in a restore."
        "422":
          description: "key_required: key was given for a table that has none"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: key was given for a table that has none
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
        - user
  /v1/changes/stream:
    get:
      summary: Follow changes as server-sent events
      description: "Each event's data is a page of /v1/changes, and its id is that\
        \ page's `next`. A failure after the start is a final event named `problem`."
      operationId: streamChanges
      tags:
      - Changes
      parameters:
      - description: Only entries with exactly this actor
        name: actor
        in: query
        schema:
          type: string
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: "Only updates that changed this column, also under an earlier\
          \ name"
        name: column
        in: query
        schema:
          type: string
      - description: Only entries whose context contains this JSON
        name: context
        in: query
        schema:
          type: string
      - description: Only entries of exactly this database login
        name: dbUser
        in: query
        schema:
          type: string
      - description: Start at this commit time
        name: from
        in: query
        schema:
          type: string
      - description: "One row's history, with the truncates and resets of its table.\
          \ A JSON object such as `{\"id\": 7}`, in a scope of one table."
        name: key
        in: query
        schema:
          type: string
      - description: "Items per page: 1,000 by default, at most 50,000. A page also\
          \ ends at about 8 MB."
        name: limit
        in: query
        schema:
          type: integer
          format: int32
      - description: Only these operations. May be repeated.
        name: op
        in: query
        schema:
          type: array
          items:
            $ref: "#/components/schemas/Op"
      - description: "Answer with what is known, and name the rest in `gaps`, in place\
          \ of a 410"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      - description: "With `table` and `key`: also the rows that refer to that one\
          \ by foreign keys, at any depth, deleted ones too"
        name: related
        in: query
        schema:
          type: boolean
          default: false
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: "Only entries with this text in a value, the key, the actor or\
          \ the context, in any letter case"
        name: search
        in: query
        schema:
          type: string
      - description: Start after this token
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: "Only entries whose old or new row meets this condition. JSON\
          \ in the language of collections, such as `{\"price\": {\"gt\": 100}}`."
        name: where
        in: query
        schema:
          type: string
      - description: Resume after this event. It takes the place of since.
        in: header
        name: Last-Event-ID
        schema:
          type: string
      responses:
        "200":
          description: An endless stream of pages
          content:
            text/event-stream:
              example: |+
                id: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                data: {"gaps": [], "items": [{"token": "EE3xAYsxASoAwOSn8bDJmQM2cFqV", "version": 42, "committedAt": "2027-01-02T09:30:00.123456Z", "position": 0, "actor": "user-17", "context": {"reason": "refund"}, "dbUser": "shop", "dbRole": "shop_writer", "table": "public.orders", "op": "update", "key": {"id": "7"}, "changed": ["status"], "before": {"id": "7", "status": "new"}, "after": {"id": "7", "status": "paid"}, "last": true}], "next": "EE3xAYsxASoAwOSn8bDJmQM2cFqV", "hasMore": false}

              schema:
                type: string
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked or not_found: the scope names nothing that\
            \ is tracked."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: the scope names nothing that is tracked.
        "410":
          description: "token_expired or history_incomplete: the range reaches into\
            \ purged history, or into archived history on a call other than /v1/changes.\
            \ token_diverged: the token is from another database, or from a future\
            \ lost in a restore."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: "the range reaches into purged history, or into archived history\
                  \ on a call other than /v1/changes. token_diverged: the token is\
                  \ from another database, or from a future lost in a restore."
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/collections:
    get:
      summary: List the collections
      operationId: listCollections
      tags:
      - Collections
      responses:
        "200":
          description: The collections
          content:
            application/json:
              example:
                items:
                - name: app
                  warnings: []
                  functions: []
                  tables:
                  - table: public.todos
                    where:
                      owner:
                        claim: sub
                    write:
                    - insert
                    - update
                    - delete
                    columns:
                    - id
                    - owner
                    history: false
                    key:
                    - id
                    fields:
                    - name: id
                      type: uuid
                      form:
                        kind: uuid
                      nullable: false
                      hasDefault: false
                      writable: true
                    - name: owner
                      type: text
                      form:
                        kind: text
                      nullable: false
                      hasDefault: false
                      writable: true
                hasMore: false
              schema:
                $ref: "#/components/schemas/CollectionList"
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
  /v1/collections/{name}:
    put:
      summary: Create or replace a collection
      operationId: saveCollection
      tags:
      - Collections
      parameters:
      - example: app
        name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            example:
              tables:
              - table: public.todos
                where:
                  owner:
                    claim: sub
                write:
                - insert
                - update
                - delete
            schema:
              $ref: "#/components/schemas/CollectionRequest"
        required: true
      responses:
        "200":
          description: The collection as saved
          content:
            application/json:
              example:
                name: app
                warnings: []
                functions: []
                tables:
                - table: public.todos
                  where:
                    owner:
                      claim: sub
                  write:
                  - insert
                  - update
                  - delete
                  columns:
                  - id
                  - owner
                  history: false
                  key:
                  - id
                  fields:
                  - name: id
                    type: uuid
                    form:
                      kind: uuid
                    nullable: false
                    hasDefault: false
                    writable: true
                  - name: owner
                    type: text
                    form:
                      kind: text
                    nullable: false
                    hasDefault: false
                    writable: true
              schema:
                $ref: "#/components/schemas/CollectionDescription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "409":
          description: "conflict: a table or column is not captured, the role or a\
            \ function is missing, or users could grant themselves access"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "a table or column is not captured, the role or a function\
                  \ is missing, or users could grant themselves access"
        "413":
          description: "too_large: too many tables or conditions"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: too many tables or conditions
        "422":
          description: "key_required: a table has no key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: a table has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    get:
      summary: "Read a collection's rules, columns and types"
      operationId: getCollection
      tags:
      - Collections
      parameters:
      - example: app
        name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: The collection
          content:
            application/json:
              example:
                name: app
                warnings: []
                functions: []
                tables:
                - table: public.todos
                  where:
                    owner:
                      claim: sub
                  write:
                  - insert
                  - update
                  - delete
                  columns:
                  - id
                  - owner
                  history: false
                  key:
                  - id
                  fields:
                  - name: id
                    type: uuid
                    form:
                      kind: uuid
                    nullable: false
                    hasDefault: false
                    writable: true
                  - name: owner
                    type: text
                    form:
                      kind: text
                    nullable: false
                    hasDefault: false
                    writable: true
              schema:
                $ref: "#/components/schemas/CollectionDescription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no collection has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no collection has this name
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    delete:
      summary: "Delete a collection, which ends its users' access"
      operationId: deleteCollection
      tags:
      - Collections
      parameters:
      - example: app
        name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "204":
          description: Deleted
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no collection has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no collection has this name
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/collections/{name}/tables:
    get:
      summary: "Read the columns, keys and foreign keys of a collection's tables"
      operationId: describeCollectionTables
      tags:
      - Collections
      parameters:
      - example: app
        name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: Each open table once
          content:
            application/json:
              example:
                tables:
                - table: public.orders
                  key:
                  - id
                  references: []
                  columns:
                  - name: id
                    kind: int4
                  - name: title
                    kind: text
                - table: public.tasks
                  key:
                  - id
                  references:
                  - columns:
                    - order_id
                    table: public.orders
                    key:
                    - id
                  columns:
                  - name: id
                    kind: int4
                  - name: order_id
                    kind: int4
              schema:
                $ref: "#/components/schemas/CollectionTables"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no collection has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no collection has this name
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - user
        - admin
  /v1/config:
    get:
      summary: Read the whole set-up
      description: As YAML if `Accept` asks for it.
      operationId: getConfig
      tags:
      - Configuration
      responses:
        "200":
          description: A document that any database takes. It holds no secret.
          content:
            application/json:
              example:
                retention: P60D
                autoCleanup: true
                schemas:
                  crm:
                    retention: P1Y
                tables:
                  public.orders:
                    excludeColumns:
                    - card
                collections:
                  shop:
                    tables:
                    - table: public.orders
                      where: all
                      columns:
                      - status
                subscriptions: {}
              schema:
                $ref: "#/components/schemas/ConfigSections"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ConfigSections"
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
    put:
      summary: Apply a YAML or JSON document
      description: "All of it applies or none, and it can be repeated. It may name\
        \ tables and columns that do not exist yet."
      operationId: applyConfig
      tags:
      - Configuration
      parameters:
      - description: Only say what would change
        name: dryRun
        in: query
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          application/json:
            example:
              retention: P60D
              autoCleanup: true
              schemas:
                crm:
                  retention: P1Y
              tables:
                public.orders:
                  excludeColumns:
                  - card
              collections:
                shop:
                  tables:
                  - table: public.orders
                    where: all
                    columns:
                    - status
              subscriptions: {}
            schema:
              $ref: "#/components/schemas/ConfigSections"
          application/yaml:
            schema:
              $ref: "#/components/schemas/ConfigSections"
        required: true
      responses:
        "200":
          description: The difference
          content:
            application/json:
              example:
                dryRun: false
                changes:
                - path: /schemas/crm/retention
                  from: P60D
                  to: P1Y
                started: []
                stopped: []
                unlisted: []
                expiring: []
                waiting:
                - path: /tables/public.orders
                  reason: There is no table public.orders.
              schema:
                $ref: "#/components/schemas/ConfigReport"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "409":
          description: "conflict: its parts contradict each other or what is set up,\
            \ or a grant is missing"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "its parts contradict each other or what is set up, or a grant\
                  \ is missing"
        "413":
          $ref: "#/components/responses/too_large"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/ddl:
    get:
      summary: "Read the schema history, which never expires"
      operationId: listDdl
      tags:
      - Changes
      parameters:
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: '`next` of the page before'
        name: cursor
        in: query
        schema:
          type: string
      - description: "Start at this commit time: ISO 8601 with an offset, a date,\
          \ or relative like -PT2H"
        name: from
        in: query
        schema:
          type: string
      - description: "Items per page: 1,000 by default, at most 50,000. A page also\
          \ ends at about 8 MB."
        name: limit
        in: query
        schema:
          type: integer
          format: int32
      - name: order
        in: query
        schema:
          allOf:
          - $ref: "#/components/schemas/Order"
          - default: asc
      - description: "Answer with what is known, and name the rest in `gaps`, in place\
          \ of a 410"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: Start after this token
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: End before this commit time
        name: to
        in: query
        schema:
          type: string
      - description: End with this token
        name: until
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "A page of schema changes, or the whole range as an export"
          content:
            application/json:
              example:
                items:
                - token: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                  version: 42
                  committedAt: 2027-01-02T09:30:00.123456Z
                  position: 0
                  actor: user-17
                  context:
                    reason: refund
                  dbUser: shop
                  dbRole: shop_writer
                  table: public.orders
                  command: ALTER TABLE
                  statement: alter table orders add note text
                  diff:
                    added:
                    - name: note
                      type: text
                next: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                hasMore: false
              schema:
                $ref: "#/components/schemas/DdlPage"
            application/x-ndjson:
              example: |
                {"token":"EE3xAYsxASoAwOSn8bDJmQM2cFqV","version":42,"committedAt":"2027-01-02T09:30:00.123456Z","position":0,"actor":"user-17","context":{"reason":"refund"},"dbUser":"shop","dbRole":"shop_writer","table":"public.orders","command":"ALTER TABLE","statement":"alter table orders add note text","diff":{"added":[{"name":"note","type":"text"}]}}
              schema:
                type: string
            text/csv:
              example: "version,position,committedAt,table,command,statement,diff,actor,context,dbUser,dbRole,token"
              schema:
                type: string
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked or not_found: the scope names nothing that\
            \ is tracked."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: the scope names nothing that is tracked.
        "410":
          description: "token_diverged: the token is from another history"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_diverged
                title: Token is from another history
                status: 410
                code: token_diverged
                detail: the token is from another history
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/erasures:
    post:
      summary: Remove a person's values from history for good
      operationId: eraseValues
      tags:
      - Audit
      parameters:
      - description: Only says what would go
        name: dryRun
        in: query
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          application/json:
            example:
              table: customers
              key:
                id: 7
              columns:
              - email
            schema:
              $ref: "#/components/schemas/ErasureRequest"
        required: true
      responses:
        "200":
          description: "Erased, or what a dry run would erase. The tables themselves\
            \ are not changed."
          content:
            application/json:
              example:
                id: 19
                at: 2027-01-02T09:30:00Z
                table: public.customers
                erased:
                - email
                entries: 3
                bareUpdates: 0
                dryRun: false
                tables:
                - id: 19
                  table: public.customers
                  rows: 1
                  entries: 3
                  erased:
                  - email
                stillLive: false
                live: []
                keysWithoutHistory: []
                warnings: []
              schema:
                $ref: "#/components/schemas/Erasure"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked: the table has no history"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:table_not_tracked
                title: Table is not tracked
                status: 404
                code: table_not_tracked
                detail: the table has no history
        "409":
          description: "on_hold: one of the tables is on hold. conflict: the key is\
            \ to be erased and the row still exists, or some entries that may be the\
            \ row's were not reached"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "one of the tables is on hold. conflict: the key is to be\
                  \ erased and the row still exists, or some entries that may be the\
                  \ row's were not reached"
        "413":
          description: "too_large: over 100,000 rows of one table are related"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: "over 100,000 rows of one table are related"
        "422":
          description: "key_required: the table has no key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: the table has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/foreign-keys:
    get:
      summary: List the foreign keys that `related=true` follows
      operationId: listForeignKeys
      tags:
      - Audit
      responses:
        "200":
          description: "Those whose tables the caller may read, and whose columns\
            \ are captured"
          content:
            application/json:
              example:
                items:
                - table: public.lines
                  columns:
                  - order_id
                  parent: public.orders
                  parentColumns:
                  - id
                  toKey: true
                hasMore: false
              schema:
                $ref: "#/components/schemas/ForeignKeyList"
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
        - auditor
  /v1/integrity/digest:
    get:
      summary: "Get a digest of the log so far, to keep somewhere else"
      operationId: getDigest
      tags:
      - Integrity
      responses:
        "200":
          description: Covers everything committed before the call
          content:
            application/json:
              example:
                digest: 18-6f1c0d9a4be27c5530e8f1a27d94b6c3e05a7788d1f2b3c4a5968778695a4b3c
                version: 42
              schema:
                $ref: "#/components/schemas/Digest"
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
        - auditor
  /v1/integrity/removals:
    get:
      summary: List every purge and erasure on record
      operationId: listRemovals
      tags:
      - Integrity
      parameters:
      - name: cursor
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          format: int32
          default: 1000
      responses:
        "200":
          description: A page of them
          content:
            application/json:
              example:
                next: "19"
                hasMore: false
                items:
                - id: 19
                  kind: purge
                  at: 2027-03-03T10:00:00Z
                  table: public.orders
                  toVersion: 7
                  actor: retention
                  committedAt: 2027-01-02T09:30:00.123456Z
              schema:
                $ref: "#/components/schemas/RemovalPage"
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
        - auditor
  /v1/integrity/verify:
    post:
      summary: Check the log against a digest that was kept elsewhere
      operationId: verifyLog
      tags:
      - Integrity
      requestBody:
        content:
          application/json:
            example:
              digest: 18-6f1c0d9a4be27c5530e8f1a27d94b6c3e05a7788d1f2b3c4a5968778695a4b3c
              version: 42
            schema:
              $ref: "#/components/schemas/Digest"
        required: false
      responses:
        "200":
          description: "The verdict. `Accept: application/x-ndjson` sends progress\
            \ lines ahead of it."
          content:
            application/json:
              example:
                intact: true
                anchored: true
                fromVersion: 8
                toVersion: 57
                entries: 310
                firstBadVersion: null
                problem: null
                erasures: []
                next: null
                purges:
                - id: 19
                  kind: purge
                  at: 2027-03-03T10:00:00Z
                  table: public.orders
                  toVersion: 7
                  actor: retention
                  committedAt: 2027-01-02T09:30:00.123456Z
              schema:
                $ref: "#/components/schemas/Verdict"
            application/x-ndjson:
              example:
                progress:
                  version: 20
                  lastVersion: 57
                  entries: 96
              schema:
                $ref: "#/components/schemas/VerificationLine"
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
        - auditor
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
  /v1/me:
    get:
      summary: Tell whose credential this is
      operationId: getIdentity
      tags:
      - Keys
      responses:
        "200":
          description: "The key's name or the JWT's subject, and its role"
          content:
            application/json:
              example:
                name: finance
                role: auditor
                tables:
                - public.orders
                schemas: []
              schema:
                $ref: "#/components/schemas/Identity"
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
        - auditor
        - user
  /v1/net-changes:
    get:
      summary: Read the difference between the start and the end of a range
      operationId: listNetChanges
      tags:
      - Changes
      parameters:
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: '`next` of the page before'
        name: cursor
        in: query
        schema:
          type: string
      - description: "Start at this commit time: ISO 8601 with an offset, a date,\
          \ or relative like -PT2H"
        name: from
        in: query
        schema:
          type: string
      - description: "Items per page: 1,000 by default, at most 50,000. A page also\
          \ ends at about 8 MB."
        name: limit
        in: query
        schema:
          type: integer
          format: int32
      - description: "Answer with what is known, and name the rest in `gaps`, in place\
          \ of a 410"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: Start after this token
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: End before this commit time
        name: to
        in: query
        schema:
          type: string
      - description: End with this token
        name: until
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "A page with at most one item per key, or the whole range as\
            \ an export"
          content:
            application/json:
              example:
                gaps: []
                items:
                - table: public.orders
                  op: update
                  key:
                    id: "7"
                  changed:
                  - status
                  before:
                    id: "7"
                    status: new
                  after:
                    id: "7"
                    status: paid
                  createdVersion: null
                  version: 42
                  committedAt: 2027-01-02T09:30:00.123456Z
                  actor: user-17
                  context:
                    reason: refund
                next: null
                hasMore: false
                until: EE3xAYsxASoAwOSn8bDJmQM2cFqV
              schema:
                $ref: "#/components/schemas/NetChangePage"
            application/x-ndjson:
              example: |
                {"table":"public.orders","op":"update","key":{"id":"7"},"changed":["status"],"before":{"id":"7","status":"new"},"after":{"id":"7","status":"paid"},"createdVersion":null,"version":42,"committedAt":"2027-01-02T09:30:00.123456Z","actor":"user-17","context":{"reason":"refund"}}
              schema:
                type: string
            text/csv:
              example: "table,op,key,changed,before,after,erased,createdVersion,version,committedAt,actor,context,unknown"
              schema:
                type: string
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked or not_found: the scope names nothing that\
            \ is tracked."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: the scope names nothing that is tracked.
        "410":
          description: "token_expired or history_incomplete: the range reaches into\
            \ purged history, or into archived history on a call other than /v1/changes.\
            \ token_diverged: the token is from another database, or from a future\
            \ lost in a restore. A gap in capture is history_incomplete too, unless\
            \ partial is set."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: "the range reaches into purged history, or into archived history\
                  \ on a call other than /v1/changes. token_diverged: the token is\
                  \ from another database, or from a future lost in a restore. A gap\
                  \ in capture is history_incomplete too, unless partial is set."
        "422":
          description: "key_required: a table in the answer has no key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: a table in the answer has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/push:
    post:
      summary: "Apply a device's transactions, each at most once"
      operationId: push
      tags:
      - Push
      requestBody:
        content:
          application/json:
            example:
              collection: app
              clientId: phone-1
              transactions:
              - id: t1
                mutations:
                - table: public.todos
                  op: update
                  key:
                    id: 5
                  values:
                    done: true
                  base:
                    done: false
            schema:
              $ref: "#/components/schemas/PushRequest"
        required: true
      responses:
        "200":
          description: "A result for each transaction, whether or not it applied"
          content:
            application/json:
              example:
                results:
                - id: t1
                  status: applied
                  version: 42
                  rows:
                  - mutation: 0
                    table: public.todos
                    key:
                      id: 5
                    row:
                      id: 5
                      owner: user-17
                      done: true
                    changed:
                    - done
                keepKey: q5mJ0c1YxkzP3v8uH2dTfR7aLwN4eBsG9oViKy6XZUE=
              schema:
                $ref: "#/components/schemas/PushResponse"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no collection has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no collection has this name
        "413":
          description: "too_large: too many transactions, mutations or bytes"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: "too many transactions, mutations or bytes"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - user
        - admin
  /v1/push/receipts:
    post:
      summary: Learn which of a device's transactions have applied
      operationId: findReceipts
      tags:
      - Push
      requestBody:
        content:
          application/json:
            example:
              clientId: phone-1
              ids:
              - t1
              - t2
            schema:
              $ref: "#/components/schemas/ReceiptsRequest"
        required: true
      responses:
        "200":
          description: The ids that have a receipt. One that had applied and is missing
            was undone by a restore.
          content:
            application/json:
              example:
                applied:
                - t1
                keepKey: q5mJ0c1YxkzP3v8uH2dTfR7aLwN4eBsG9oViKy6XZUE=
              schema:
                $ref: "#/components/schemas/ReceiptsResponse"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "413":
          description: "too_large: more than 10000 ids"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: more than 10000 ids
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - user
        - admin
  /v1/retention:
    put:
      summary: Change the database's retention
      description: Automatic cleanup keeps to a longer one that this replaces for
        a day.
      operationId: setRetention
      tags:
      - Retention
      parameters:
      - description: "Check the body and store nothing. The answer is then a `CleanupReport`:\
          \ what each table would lose if this retention applied now."
        name: dryRun
        in: query
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          application/json:
            example:
              retention: P60D
              autoCleanup: true
            schema:
              $ref: "#/components/schemas/RetentionPolicy"
        required: true
      responses:
        "200":
          description: The policy as it now stands
          content:
            application/json:
              example:
                retention: P60D
                autoCleanup: true
              schema:
                $ref: "#/components/schemas/RetentionPolicy"
            application/json;profile=dry-run:
              example:
                dryRun: true
                entries: 0
                tables: []
                held: []
              schema:
                $ref: "#/components/schemas/CleanupReport"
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
    get:
      summary: Read the database's retention
      operationId: getRetention
      tags:
      - Retention
      responses:
        "200":
          description: The policy
          content:
            application/json:
              example:
                retention: P60D
                autoCleanup: true
              schema:
                $ref: "#/components/schemas/RetentionPolicy"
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
  /v1/retention/run:
    post:
      summary: "Purge expired entries, and archive old ones, now"
      description: It does not wait for a day of grace. It passes over tables that
        are on hold.
      operationId: runRetention
      tags:
      - Retention
      parameters:
      - description: Only say what would go
        name: dryRun
        in: query
        schema:
          type: boolean
          default: false
      responses:
        "200":
          description: What went
          content:
            application/json:
              example:
                dryRun: false
                entries: 1200
                transactions: 310
                held: []
                tables:
                - table: public.orders
                  entries: 1200
                  retention: P60D
                  through: 2026-11-03T09:30:00Z
                  minToken: EE3xAYsxASoAwOSn8bDJmQM2cFqV
              schema:
                $ref: "#/components/schemas/CleanupReport"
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
  /v1/rows:
    get:
      summary: "Read a table's rows, now or as of a time, token or version"
      operationId: listRows
      tags:
      - Audit
      parameters:
      - description: "As of this commit time, which is included"
        name: at
        in: query
        schema:
          type: string
      - description: "The previous page's `next`, which keeps its moment"
        name: cursor
        in: query
        schema:
          type: string
      - description: "One row's key, as JSON"
        name: key
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          format: int32
          default: 1000
      - description: "Only rows with this text in a value, in any letter case"
        name: search
        in: query
        schema:
          type: string
      - description: The table's name in SQL syntax
        required: true
        name: table
        in: query
        schema:
          type: string
      - description: As of this token of the table's scope
        name: token
        in: query
        schema:
          type: string
      - description: As of the end of this transaction
        name: version
        in: query
        schema:
          type: integer
          format: int64
      - description: "Only rows that meet this condition. JSON in the language of\
          \ collections, such as `{\"price\": {\"gt\": 100}}`."
        name: where
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "A page of rows, or all of them as CSV or NDJSON"
          content:
            application/json:
              example:
                items:
                - key:
                    id: 7
                  row:
                    id: 7
                    status: paid
                  version: 42
                  createdVersion: 3
                  context: null
                next: null
                hasMore: false
                version: 57
                committedAt: 2027-01-02T09:30:00.123456Z
              schema:
                $ref: "#/components/schemas/RowPage"
            text/csv:
              example: |
                id,status,_version,_createdVersion,_context,_erased,_unknown
                7,paid,42,3,,,
              schema:
                type: string
            application/x-ndjson:
              example:
                key:
                  id: 7
                row:
                  id: 7
                  status: paid
                version: 42
                createdVersion: 3
                context: null
              schema:
                $ref: "#/components/schemas/Row"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked: the table has no history, or no present"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:table_not_tracked
                title: Table is not tracked
                status: 404
                code: table_not_tracked
                detail: "the table has no history, or no present"
        "409":
          description: "conflict: the service's role may not read all of the table"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: the service's role may not read all of the table
        "410":
          description: "history_incomplete, token_expired or token_diverged: the log\
            \ cannot answer exactly"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: the log cannot answer exactly
        "422":
          description: "key_required: the table has no key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: the table has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/rxdb/{collection}/{table}:
    post:
      summary: Apply the rows of an RxDB push handler
      operationId: pushRxdb
      tags:
      - RxDB
      parameters:
      - example: app
        name: collection
        in: path
        required: true
        schema:
          type: string
      - example: todos
        name: table
        in: path
        required: true
        schema:
          type: string
      - description: "A random id, the same whenever these rows are sent again"
        name: batch
        in: query
        schema:
          type: string
      requestBody:
        content:
          application/json:
            example:
            - newDocumentState:
                id: a1
                title: Buy milk
                _deleted: false
            schema:
              type: array
              items:
                $ref: "#/components/schemas/RxdbWrite"
        required: true
      responses:
        "200":
          description: The writes that did not apply
          content:
            application/json:
              example:
                conflicts:
                - id: a1
                  title: Buy milk
                  _deleted: false
                rejected: []
              schema:
                $ref: "#/components/schemas/RxdbPush"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no such collection, or no such table in it"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: "no such collection, or no such table in it"
        "413":
          description: "too_large: more than 1000 rows"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: more than 1000 rows
        "422":
          description: "key_required: the table's key has several columns"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: the table's key has several columns
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - user
        - admin
    get:
      summary: Answer an RxDB pull handler
      operationId: pullRxdb
      tags:
      - RxDB
      parameters:
      - example: app
        name: collection
        in: path
        required: true
        schema:
          type: string
      - example: todos
        name: table
        in: path
        required: true
        schema:
          type: string
      - description: The handler's `batchSize`
        name: limit
        in: query
        schema:
          type: integer
          format: int32
          default: 100
      - description: "The values for the collection's subsets, as for /v1/sync"
        name: params
        in: query
        schema:
          type: string
      - description: The checkpoint's `token`
        name: since
        in: query
        schema:
          type: string
      responses:
        "200":
          description: "The documents after the checkpoint, or from the start if it\
            \ is too old"
          content:
            application/json:
              example:
                documents:
                - id: a1
                  title: Buy milk
                  _deleted: false
                checkpoint:
                  token: E3pQk1cAKgC9
                reload: false
                hasMore: false
              schema:
                $ref: "#/components/schemas/RxdbPull"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no such collection, or no such table in it"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: "no such collection, or no such table in it"
        "422":
          description: "key_required: the table's key has several columns"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: the table's key has several columns
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - user
        - admin
  /v1/schemas:
    get:
      summary: List the tracked schemas
      operationId: listSchemas
      tags:
      - Tracking
      responses:
        "200":
          description: "The schemas, with their tables"
          content:
            application/json:
              example:
                items:
                - schema: public
                  options:
                    retention: P1Y
                  tables:
                  - public.orders
                  skipped:
                  - table: public.cache
                    reason: public.cache is unlogged.
                  leftOut:
                  - table: public.orders
                    column: access_token
                    reason: secret
                hasMore: false
              schema:
                $ref: "#/components/schemas/SchemaList"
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
  /v1/schemas/{schema}:
    delete:
      summary: Stop tracking a schema and all its tables
      operationId: untrackSchema
      tags:
      - Tracking
      parameters:
      - description: "In SQL syntax: `public` or `\"Sales Dept\"`"
        example: public
        name: schema
        in: path
        required: true
        schema:
          type: string
      - description: "Also remove the history at once, instead of letting it expire"
        name: purge
        in: query
        schema:
          type: boolean
          default: false
      responses:
        "204":
          description: Their triggers are gone
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: nothing in this schema is tracked"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: nothing in this schema is tracked
        "409":
          description: "conflict: a collection needs one of its tables. on_hold: the\
            \ history of one may not be purged."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "a collection needs one of its tables. on_hold: the history\
                  \ of one may not be purged."
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    put:
      summary: "Track all of a schema's tables, future ones included"
      description: "A table's own options take precedence, and exclusions add up."
      operationId: trackSchema
      tags:
      - Tracking
      parameters:
      - description: "In SQL syntax: `public` or `\"Sales Dept\"`"
        example: public
        name: schema
        in: path
        required: true
        schema:
          type: string
      - description: "Check the body and store nothing. The answer is then a `CleanupReport`:\
          \ what each table would lose if this retention applied now."
        name: dryRun
        in: query
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          application/json:
            example:
              retention: P1Y
            schema:
              $ref: "#/components/schemas/TrackingOptions"
        required: false
      responses:
        "200":
          description: "The tables that are tracked, and those that could not be"
          content:
            application/json:
              example:
                schema: public
                options:
                  retention: P1Y
                tables:
                - public.orders
                skipped:
                - table: public.cache
                  reason: public.cache is unlogged.
                leftOut:
                - table: public.orders
                  column: access_token
                  reason: secret
              schema:
                $ref: "#/components/schemas/TrackedSchemaInfo"
            application/json;profile=dry-run:
              example:
                dryRun: true
                entries: 0
                tables: []
                held: []
              schema:
                $ref: "#/components/schemas/CleanupReport"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: there is no such schema"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: there is no such schema
        "409":
          description: "conflict: a collection needs a table's old options"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: a collection needs a table's old options
        "413":
          $ref: "#/components/responses/too_large"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/subscriptions:
    get:
      summary: "List the subscriptions, with their states"
      operationId: listSubscriptions
      tags:
      - Subscriptions
      responses:
        "200":
          description: The subscriptions
          content:
            application/json:
              example:
                items:
                - name: billing
                  outlet: webhook
                  state: active
                  position: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                  definition:
                    tables:
                    - public.orders
                    start: snapshot
                    maxLag: P7D
                    webhook:
                      url: https://example.com/hook
                  lag:
                    seconds: 0
                    since: null
                  lastError: null
                  gaps: []
                  deliveredAt: 2027-01-02T09:30:00Z
                hasMore: false
              schema:
                $ref: "#/components/schemas/SubscriptionList"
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
  /v1/subscriptions/{name}:
    put:
      summary: "Create a subscription, or replace its definition"
      description: One that exists keeps its position and its secrets. A new webhook's
        `secret` is in this answer only.
      operationId: putSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            example:
              tables:
              - orders
              start: snapshot
              webhook:
                url: https://example.com/hook
            schema:
              $ref: "#/components/schemas/SubscriptionDefinition"
        required: true
      responses:
        "200":
          description: The subscription
          content:
            application/json:
              example:
                name: billing
                outlet: webhook
                state: active
                position: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                definition:
                  tables:
                  - public.orders
                  start: snapshot
                  maxLag: P7D
                  webhook:
                    url: https://example.com/hook
                lag:
                  seconds: 0
                  since: null
                lastError: null
                gaps: []
                deliveredAt: 2027-01-02T09:30:00Z
              schema:
                $ref: "#/components/schemas/Subscription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked or not_found: the scope names nothing that\
            \ is tracked."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: the scope names nothing that is tracked.
        "409":
          description: "conflict: the limit of subscriptions is reached"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: the limit of subscriptions is reached
        "410":
          description: "token_expired or history_incomplete: the range reaches into\
            \ purged history, or into archived history on a call other than /v1/changes.\
            \ token_diverged: the token is from another database, or from a future\
            \ lost in a restore."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: "the range reaches into purged history, or into archived history\
                  \ on a call other than /v1/changes. token_diverged: the token is\
                  \ from another database, or from a future lost in a restore."
        "413":
          $ref: "#/components/responses/too_large"
        "422":
          description: "key_required: a snapshot was asked of a table that has no\
            \ key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: a snapshot was asked of a table that has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    get:
      summary: "Read a subscription's state, position, lag and last error"
      operationId: getSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: The subscription
          content:
            application/json:
              example:
                name: billing
                outlet: webhook
                state: active
                position: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                definition:
                  tables:
                  - public.orders
                  start: snapshot
                  maxLag: P7D
                  webhook:
                    url: https://example.com/hook
                lag:
                  seconds: 0
                  since: null
                lastError: null
                gaps: []
                deliveredAt: 2027-01-02T09:30:00Z
              schema:
                $ref: "#/components/schemas/Subscription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    delete:
      summary: "End a subscription, and let retention take what it kept"
      operationId: deleteSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "204":
          description: Deleted
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/subscriptions/{name}/ack:
    post:
      summary: Confirm everything up to a token
      operationId: acknowledgeSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            example:
              token: EE3xAYsxASoAwOSn8bDJmQM2cFqV
            schema:
              $ref: "#/components/schemas/Acknowledgement"
        required: true
      responses:
        "204":
          description: The position is at or after the token
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "409":
          description: "conflict: the subscription is paused, has a webhook or broker,\
            \ or was rewound since that token"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "the subscription is paused, has a webhook or broker, or was\
                  \ rewound since that token"
        "410":
          description: "token_expired or history_incomplete: the range reaches into\
            \ purged history, or into archived history on a call other than /v1/changes.\
            \ token_diverged: the token is from another database, or from a future\
            \ lost in a restore."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: "the range reaches into purged history, or into archived history\
                  \ on a call other than /v1/changes. token_diverged: the token is\
                  \ from another database, or from a future lost in a restore."
        "413":
          $ref: "#/components/responses/too_large"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/subscriptions/{name}/changes:
    get:
      summary: Read what follows the last acknowledgement
      operationId: readSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      - description: "Items per page: 1,000 by default, at most 50,000. A page also\
          \ ends at about 8 MB."
        name: limit
        in: query
        schema:
          type: integer
          format: int32
      - description: "A page's `next`, to read on before acknowledging it"
        name: since
        in: query
        schema:
          type: string
      - description: "Seconds, up to 300, to hold an empty answer"
        name: wait
        in: query
        schema:
          type: integer
          format: int32
          default: 0
      responses:
        "200":
          description: "A page, which comes again until it is acknowledged"
          content:
            application/json:
              example:
                gaps: []
                items:
                - token: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                  version: 42
                  committedAt: 2027-01-02T09:30:00.123456Z
                  position: 0
                  actor: user-17
                  context:
                    reason: refund
                  dbUser: shop
                  dbRole: shop_writer
                  table: public.orders
                  op: update
                  key:
                    id: "7"
                  changed:
                  - status
                  before:
                    id: "7"
                    status: new
                  after:
                    id: "7"
                    status: paid
                  last: true
                next: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                hasMore: false
              schema:
                $ref: "#/components/schemas/SubscriptionPage"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "409":
          description: "conflict: the subscription is paused, has a webhook or broker,\
            \ or was rewound since that token"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "the subscription is paused, has a webhook or broker, or was\
                  \ rewound since that token"
        "410":
          description: "token_expired or history_incomplete: the range reaches into\
            \ purged history, or into archived history on a call other than /v1/changes.\
            \ token_diverged: the token is from another database, or from a future\
            \ lost in a restore."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: "the range reaches into purged history, or into archived history\
                  \ on a call other than /v1/changes. token_diverged: the token is\
                  \ from another database, or from a future lost in a restore."
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/subscriptions/{name}/pause:
    post:
      summary: "Stop delivering, and keep the position"
      operationId: pauseSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: The subscription
          content:
            application/json:
              example:
                name: billing
                outlet: webhook
                state: active
                position: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                definition:
                  tables:
                  - public.orders
                  start: snapshot
                  maxLag: P7D
                  webhook:
                    url: https://example.com/hook
                lag:
                  seconds: 0
                  since: null
                lastError: null
                gaps: []
                deliveredAt: 2027-01-02T09:30:00Z
              schema:
                $ref: "#/components/schemas/Subscription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/subscriptions/{name}/resume:
    post:
      summary: "Go on at once after a pause or a failure, and clear the gaps"
      operationId: resumeSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      - description: "Go on without entries that were purged, and name them as a gap"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      responses:
        "200":
          description: The subscription
          content:
            application/json:
              example:
                name: billing
                outlet: webhook
                state: active
                position: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                definition:
                  tables:
                  - public.orders
                  start: snapshot
                  maxLag: P7D
                  webhook:
                    url: https://example.com/hook
                lag:
                  seconds: 0
                  since: null
                lastError: null
                gaps: []
                deliveredAt: 2027-01-02T09:30:00Z
              schema:
                $ref: "#/components/schemas/Subscription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "410":
          description: "token_expired: entries were purged before they were delivered"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: entries were purged before they were delivered
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/subscriptions/{name}/rewind:
    post:
      summary: "Move the position, or start over with a snapshot"
      operationId: rewindSubscription
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            example:
              to: -PT2H
            schema:
              $ref: "#/components/schemas/RewindRequest"
        required: true
      responses:
        "200":
          description: The subscription
          content:
            application/json:
              example:
                name: billing
                outlet: webhook
                state: active
                position: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                definition:
                  tables:
                  - public.orders
                  start: snapshot
                  maxLag: P7D
                  webhook:
                    url: https://example.com/hook
                lag:
                  seconds: 0
                  since: null
                lastError: null
                gaps: []
                deliveredAt: 2027-01-02T09:30:00Z
              schema:
                $ref: "#/components/schemas/Subscription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "410":
          description: "token_expired or history_incomplete: the range reaches into\
            \ purged history, or into archived history on a call other than /v1/changes.\
            \ token_diverged: the token is from another database, or from a future\
            \ lost in a restore."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: "the range reaches into purged history, or into archived history\
                  \ on a call other than /v1/changes. token_diverged: the token is\
                  \ from another database, or from a future lost in a restore."
        "413":
          $ref: "#/components/responses/too_large"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/subscriptions/{name}/rotate-secret:
    post:
      summary: Make a new signing secret
      description: "It is in this answer only. For a day, pages are signed with the\
        \ one before as well."
      operationId: rotateSubscriptionSecret
      tags:
      - Subscriptions
      parameters:
      - example: billing
        name: name
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: The subscription
          content:
            application/json:
              example:
                name: billing
                outlet: webhook
                state: active
                position: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                definition:
                  tables:
                  - public.orders
                  start: snapshot
                  maxLag: P7D
                  webhook:
                    url: https://example.com/hook
                lag:
                  seconds: 0
                  since: null
                lastError: null
                gaps: []
                deliveredAt: 2027-01-02T09:30:00Z
              schema:
                $ref: "#/components/schemas/Subscription"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no subscription has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no subscription has this name
        "409":
          description: "conflict: the subscription has no webhook"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: the subscription has no webhook
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/sync:
    get:
      summary: "Get the existing rows, and from then on what changed"
      operationId: sync
      tags:
      - Sync
      parameters:
      - description: "For admins: see the collection as a user with these claims,\
          \ a JSON object"
        name: claims
        in: query
        schema:
          type: string
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: "What the client can apply, separated by commas. `alter`: the\
          \ item of that name, which spares it a reload. Unknown names are ignored."
        example: alter
        name: features
        in: query
        schema:
          type: string
      - description: "The most items in a page, up to 50000"
        name: limit
        in: query
        schema:
          type: integer
          format: int32
          default: 1000
      - description: "The values for the collection's subsets: a JSON object of up\
          \ to 4096 bytes and 200 values. Send it with every call. Changing it sends\
          \ the difference."
        name: params
        in: query
        schema:
          type: string
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: The last page's `next`. Leave it out to get the existing rows.
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: "Seconds to hold an empty answer until there is something, up\
          \ to 300"
        name: wait
        in: query
        schema:
          type: integer
          format: int32
          default: 0
      responses:
        "200":
          description: "Items to apply in order, and the token to store with them"
          content:
            application/json:
              example:
                items:
                - table: public.todos
                  op: upsert
                  key:
                    id: 5
                  row:
                    id: 5
                    title: Buy milk
                next: E3pQk1cAKgC9
                hasMore: false
                version: 42
              schema:
                $ref: "#/components/schemas/SyncPage"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no such collection; table_not_tracked"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no such collection; table_not_tracked
        "409":
          description: "conflict: the service's database role cannot read all of a\
            \ table"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: the service's database role cannot read all of a table
        "410":
          description: "token_expired, token_diverged: drop the copy and start without\
            \ since"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: drop the copy and start without since
        "413":
          description: "too_large: params has more than 4096 bytes or 200 values"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: params has more than 4096 bytes or 200 values
        "422":
          description: "key_required: a table that was named has no key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: a table that was named has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
        - user
  /v1/sync/stream:
    get:
      summary: Get the pages of the sync loop as server-sent events
      operationId: streamSync
      tags:
      - Sync
      parameters:
      - description: "For admins: see the collection as a user with these claims,\
          \ a JSON object"
        name: claims
        in: query
        schema:
          type: string
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: "What the client can apply, separated by commas. `alter`: the\
          \ item of that name, which spares it a reload. Unknown names are ignored."
        example: alter
        name: features
        in: query
        schema:
          type: string
      - description: "The most items in a page, up to 50000"
        name: limit
        in: query
        schema:
          type: integer
          format: int32
          default: 1000
      - description: "The values for the collection's subsets: a JSON object of up\
          \ to 4096 bytes and 200 values. Send it with every call. Changing it sends\
          \ the difference."
        name: params
        in: query
        schema:
          type: string
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: The last page's `next`. Leave it out to get the existing rows.
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: "The last event's id, which takes the place of `since`"
        in: header
        name: Last-Event-ID
        schema:
          type: string
      responses:
        "200":
          description: Each event's data is a SyncPage and its id that page's `next`.
            An error is a last event named `problem`.
          content:
            text/event-stream:
              example: |+
                id: E3pQk1cAKgC9
                data: {"items": [{"table": "public.todos", "op": "upsert", "key": {"id": 5}, "row": {"id": 5, "title": "Buy milk"}}], "next": "E3pQk1cAKgC9", "hasMore": false, "version": 42}

              schema:
                type: string
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no such collection; table_not_tracked"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no such collection; table_not_tracked
        "409":
          description: "conflict: the service's database role cannot read all of a\
            \ table"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: the service's database role cannot read all of a table
        "410":
          description: "token_expired, token_diverged: drop the copy and start without\
            \ since"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: drop the copy and start without since
        "413":
          description: "too_large: params has more than 4096 bytes or 200 values"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: params has more than 4096 bytes or 200 values
        "422":
          description: "key_required: a table that was named has no key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: a table that was named has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
        - user
  /v1/tables:
    get:
      summary: "List the tracked tables, or those that could be tracked"
      operationId: listTables
      tags:
      - Tracking
      parameters:
      - description: "`true` adds the tables whose tracking was stopped, which still\
          \ have history"
        name: history
        in: query
        schema:
          type: boolean
          default: false
      - description: "`false` lists candidates, to admins only"
        name: tracked
        in: query
        schema:
          type: boolean
          default: true
      responses:
        "200":
          description: The tables that the caller may read
          content:
            application/json:
              example:
                items:
                - table: public.orders
                  tracked: true
                  status: capturing
                  problem: null
                  columns:
                  - name: id
                    type: bigint
                    captured: true
                    generated: false
                  - name: card
                    type: text
                    captured: false
                    generated: false
                    leftOut: table
                  key:
                  - id
                  options:
                    capture: rows
                    excludeColumns:
                    - card
                  ownOptions:
                    excludeColumns:
                    - card
                  leftOut:
                  - column: card
                    reason: table
                  optionSources:
                    capture: default
                    includeColumns: default
                    key: default
                    retention: default
                    archiveAfter: default
                    hold: default
                  effectiveRetention: P60D
                  ddlSource: event_triggers
                  health:
                    interruptions: 0
                  size:
                    entries: 1200
                    bytes: 491520
                  minToken: AQx1c2VkLWZvci1leGFtcGxl
                hasMore: false
              schema:
                $ref: "#/components/schemas/TableList"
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
        - auditor
  /v1/tables/{table}:
    delete:
      summary: Stop tracking a table
      operationId: untrackTable
      tags:
      - Tracking
      parameters:
      - description: "In SQL syntax: `orders`, `public.orders` or `\"Sales Dept\"\
          .\"user\"`"
        example: public.orders
        name: table
        in: path
        required: true
        schema:
          type: string
      - description: "Also remove the history at once, instead of letting it expire"
        name: purge
        in: query
        schema:
          type: boolean
          default: false
      responses:
        "204":
          description: Its triggers are gone
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked: this table was never tracked"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:table_not_tracked
                title: Table is not tracked
                status: 404
                code: table_not_tracked
                detail: this table was never tracked
        "409":
          description: "conflict: a collection needs this table. on_hold: its history\
            \ may not be purged."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "a collection needs this table. on_hold: its history may not\
                  \ be purged."
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    put:
      summary: "Track a table, or change its options"
      operationId: trackTable
      tags:
      - Tracking
      parameters:
      - description: "In SQL syntax: `orders`, `public.orders` or `\"Sales Dept\"\
          .\"user\"`"
        example: public.orders
        name: table
        in: path
        required: true
        schema:
          type: string
      - description: "Check the body and store nothing. The answer is then a `CleanupReport`:\
          \ what each table would lose if this retention applied now."
        name: dryRun
        in: query
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          application/json:
            example:
              excludeColumns:
              - card
            schema:
              $ref: "#/components/schemas/TrackingOptions"
        required: false
      responses:
        "200":
          description: Every write that commits from now on is captured
          content:
            application/json:
              example:
                table: public.orders
                tracked: true
                status: capturing
                problem: null
                columns:
                - name: id
                  type: bigint
                  captured: true
                  generated: false
                - name: card
                  type: text
                  captured: false
                  generated: false
                  leftOut: table
                key:
                - id
                options:
                  capture: rows
                  excludeColumns:
                  - card
                ownOptions:
                  excludeColumns:
                  - card
                leftOut:
                - column: card
                  reason: table
                optionSources:
                  capture: default
                  includeColumns: default
                  key: default
                  retention: default
                  archiveAfter: default
                  hold: default
                effectiveRetention: P60D
                ddlSource: event_triggers
                health:
                  interruptions: 0
                size:
                  entries: 1200
                  bytes: 491520
                minToken: AQx1c2VkLWZvci1leGFtcGxl
              schema:
                $ref: "#/components/schemas/TableInfo"
            application/json;profile=dry-run:
              example:
                dryRun: true
                entries: 0
                tables: []
                held: []
              schema:
                $ref: "#/components/schemas/CleanupReport"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: there is no such table"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: there is no such table
        "409":
          description: "conflict: the service's role lacks a grant, or a collection\
            \ needs the old options"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "the service's role lacks a grant, or a collection needs the\
                  \ old options"
        "413":
          $ref: "#/components/responses/too_large"
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
    get:
      summary: Describe a tracked table
      operationId: getTable
      tags:
      - Tracking
      parameters:
      - description: "In SQL syntax: `orders`, `public.orders` or `\"Sales Dept\"\
          .\"user\"`"
        example: public.orders
        name: table
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: "Its columns, options, health and size"
          content:
            application/json:
              example:
                table: public.orders
                tracked: true
                status: capturing
                problem: null
                columns:
                - name: id
                  type: bigint
                  captured: true
                  generated: false
                - name: card
                  type: text
                  captured: false
                  generated: false
                  leftOut: table
                key:
                - id
                options:
                  capture: rows
                  excludeColumns:
                  - card
                ownOptions:
                  excludeColumns:
                  - card
                leftOut:
                - column: card
                  reason: table
                optionSources:
                  capture: default
                  includeColumns: default
                  key: default
                  retention: default
                  archiveAfter: default
                  hold: default
                effectiveRetention: P60D
                ddlSource: event_triggers
                health:
                  interruptions: 0
                size:
                  entries: 1200
                  bytes: 491520
                minToken: AQx1c2VkLWZvci1leGFtcGxl
              schema:
                $ref: "#/components/schemas/TableInfo"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked: this table was never tracked"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:table_not_tracked
                title: Table is not tracked
                status: 404
                code: table_not_tracked
                detail: this table was never tracked
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/token:
    get:
      summary: "Get a token for now, a time or a version"
      operationId: getToken
      tags:
      - Changes
      parameters:
      - description: "ISO 8601 with an offset, a date, or relative like -PT2H"
        name: at
        in: query
        schema:
          type: string
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: Which commit near at; atOrBefore by default
        name: relation
        in: query
        schema:
          $ref: "#/components/schemas/Relation"
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: The token of the end of this transaction
        name: version
        in: query
        schema:
          type: integer
          format: int64
      responses:
        "200":
          description: "Without at, a token that covers everything committed before\
            \ this call"
          content:
            application/json:
              example:
                token: EE3xAYsxASoAwOSn8bDJmQM2cFqV
                version: 42
                committedAt: 2027-01-02T09:30:00.123456Z
                minToken: EE3xAYsxAQAAAHqd0Zs
              schema:
                $ref: "#/components/schemas/TokenInfo"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked or not_found: the scope names nothing that\
            \ is tracked. not_found: no commit lies after the time, or has the version."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: "the scope names nothing that is tracked. not_found: no commit\
                  \ lies after the time, or has the version."
        "410":
          description: "history_incomplete: the time or version lies in purged history"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:history_incomplete
                title: History is incomplete
                status: 410
                code: history_incomplete
                detail: the time or version lies in purged history
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/tokens/{token}:
    get:
      summary: "Explain a token, and say whether it is still valid"
      operationId: explainToken
      tags:
      - Changes
      parameters:
      - example: EE3xAYsxASoAwOSn8bDJmQM2cFqV
        name: token
        in: path
        required: true
        schema:
          type: string
      responses:
        "200":
          description: Also for a token that has expired or diverged
          content:
            application/json:
              example:
                scope:
                  type: tables
                  tables:
                  - public.orders
                version: 42
                committedAt: 2027-01-02T09:30:00.123456Z
                position: null
                valid: true
              schema:
                $ref: "#/components/schemas/TokenExplanation"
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
        - auditor
  /v1/transactions:
    get:
      summary: "List transactions: who, when, why, and counts per table"
      operationId: listTransactions
      tags:
      - Audit
      parameters:
      - description: Only those with an entry of this actor
        name: actor
        in: query
        schema:
          type: string
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: Only entries whose context contains this JSON
        name: context
        in: query
        schema:
          type: string
      - description: The previous page's `next`
        name: cursor
        in: query
        schema:
          type: string
      - description: Only entries of exactly this database login
        name: dbUser
        in: query
        schema:
          type: string
      - description: "Start at this commit time: ISO 8601 with an offset, a date,\
          \ or relative like -PT2H"
        name: from
        in: query
        schema:
          type: string
      - name: limit
        in: query
        schema:
          type: integer
          format: int32
          default: 1000
      - name: order
        in: query
        schema:
          allOf:
          - $ref: "#/components/schemas/Order"
          - default: asc
      - description: "Answer with what is known, and name the rest in `gaps`, in place\
          \ of a 410"
        name: partial
        in: query
        schema:
          type: boolean
          default: false
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: "Only entries with this text in a value, the key, the actor or\
          \ the context, in any letter case"
        name: search
        in: query
        schema:
          type: string
      - description: Start after this token
        name: since
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      - description: End before this commit time
        name: to
        in: query
        schema:
          type: string
      - description: End with this token
        name: until
        in: query
        schema:
          type: string
      - description: "Only entries whose old or new row meets this condition. JSON\
          \ in the language of collections, such as `{\"price\": {\"gt\": 100}}`."
        name: where
        in: query
        schema:
          type: string
      responses:
        "200":
          description: A page of transactions
          content:
            application/json:
              example:
                items:
                - version: 42
                  committedAt: 2027-01-02T09:30:00.123456Z
                  sealedAt: 2027-01-02T09:30:00.125001Z
                  actor: user-17
                  context:
                    reason: refund
                  dbUser: shop
                  dbRole: null
                  entries: 3
                  since: EHkT0wQAKgHA
                  until: EHkT0wQAKgDA
                  tables:
                  - table: public.orders
                    insert: 1
                    update: 2
                    delete: 0
                    truncate: 0
                    ddl: 0
                    reset: 0
                next: null
                hasMore: false
                gaps: []
              schema:
                $ref: "#/components/schemas/TransactionPage"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "table_not_tracked: the scope names a table that has no history"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:table_not_tracked
                title: Table is not tracked
                status: 404
                code: table_not_tracked
                detail: the scope names a table that has no history
        "410":
          description: "token_expired, token_diverged or history_incomplete: the range\
            \ cannot be answered in full"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:token_expired
                title: Token is older than retention
                status: 410
                code: token_expired
                detail: the range cannot be answered in full
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/transactions/{version}:
    get:
      summary: Describe one transaction
      operationId: getTransaction
      tags:
      - Audit
      parameters:
      - example: 42
        name: version
        in: path
        required: true
        schema:
          type: integer
          format: int64
      - description: The tables of this collection
        name: collection
        in: query
        schema:
          type: string
      - description: The tracked tables that are in this schema now
        name: schema
        in: query
        schema:
          type: string
      - description: A table's name in SQL syntax. May be repeated.
        name: table
        in: query
        schema:
          type: array
          items:
            type: string
      responses:
        "200":
          description: "The transaction, as far as it lies in the scope"
          content:
            application/json:
              example:
                version: 42
                committedAt: 2027-01-02T09:30:00.123456Z
                sealedAt: 2027-01-02T09:30:00.125001Z
                actor: user-17
                context:
                  reason: refund
                dbUser: shop
                dbRole: null
                entries: 3
                since: EHkT0wQAKgHA
                until: EHkT0wQAKgDA
                tables:
                - table: public.orders
                  insert: 1
                  update: 2
                  delete: 0
                  truncate: 0
                  ddl: 0
                  reset: 0
              schema:
                $ref: "#/components/schemas/Transaction"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: it has no entry in the scope"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: it has no entry in the scope
        "410":
          description: "history_incomplete: all of it may have been purged"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:history_incomplete
                title: History is incomplete
                status: 410
                code: history_incomplete
                detail: all of it may have been purged
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - auditor
  /v1/transactions/{version}/revert:
    post:
      summary: "Undo a transaction as a new, logged one"
      operationId: revertTransaction
      tags:
      - Audit
      parameters:
      - example: 42
        name: version
        in: path
        required: true
        schema:
          type: integer
          format: int64
      - description: "Try it, and roll back"
        name: dryRun
        in: query
        schema:
          type: boolean
          default: false
      responses:
        "200":
          description: "What was written, or would be"
          content:
            application/json:
              example:
                reverted: 42
                dryRun: false
                version: 57
                total: 1
                changes:
                - table: public.orders
                  op: update
                  key:
                    id: 7
                  before:
                    id: 7
                    status: paid
                  after:
                    id: 7
                    status: new
              schema:
                $ref: "#/components/schemas/Reverted"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no transaction has this version"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no transaction has this version
        "409":
          description: "conflict: the log lacks values, or rows have changed since.\
            \ `conflicts` lists up to 100 of those."
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: "the log lacks values, or rows have changed since. `conflicts`\
                  \ lists up to 100 of those."
        "410":
          description: "history_incomplete: some of it has been purged"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:history_incomplete
                title: History is incomplete
                status: 410
                code: history_incomplete
                detail: some of it has been purged
        "413":
          description: "too_large: its entries take over 32 MB"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: its entries take over 32 MB
        "422":
          description: "key_required: it changed a table that has no key"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: it changed a table that has no key
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - admin
  /v1/watermelondb/{collection}:
    post:
      summary: "Apply the changes of WatermelonDB's pushChanges, all or none"
      operationId: pushWatermelon
      tags:
      - WatermelonDB
      parameters:
      - example: app
        name: collection
        in: path
        required: true
        schema:
          type: string
      - description: The last pull's `timestamp`
        required: true
        name: last_pulled_at
        in: query
        schema:
          type: string
      requestBody:
        content:
          application/json:
            example:
              todos:
                created: []
                updated:
                - id: a1
                  title: Buy milk
                deleted:
                - b2
            schema:
              type: object
              additionalProperties:
                $ref: "#/components/schemas/WatermelonTableChanges"
        required: true
      responses:
        "204":
          description: Applied
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no collection has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no collection has this name
        "409":
          description: "conflict: a record changed after the last pull; synchronize\
            \ again"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: a record changed after the last pull; synchronize again
        "413":
          description: "too_large: more than one request can carry"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: more than one request can carry
        "422":
          description: "key_required: a table's key has several columns"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: a table's key has several columns
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - user
        - admin
    get:
      summary: Answer WatermelonDB's pullChanges
      operationId: pullWatermelon
      tags:
      - WatermelonDB
      parameters:
      - example: app
        name: collection
        in: path
        required: true
        schema:
          type: string
      - description: "The last pull's `timestamp`, or `null`"
        name: last_pulled_at
        in: query
        schema:
          type: string
      - description: Anything but `null` sends every row again
        name: migration
        in: query
        schema:
          type: string
      - description: "The values for the collection's subsets, as for /v1/sync"
        name: params
        in: query
        schema:
          type: string
      - description: Part of the protocol; it changes nothing
        name: schema_version
        in: query
        schema:
          type: string
      - description: '`table.column` of a number or time to send as a string'
        name: text
        in: query
        schema:
          type: array
          items:
            type: string
      responses:
        "200":
          description: "Every change since the position, or every row if it is unknown\
            \ or too old"
          content:
            application/json:
              example:
                timestamp: 1798882200123456
                changes:
                  todos:
                    created: []
                    updated:
                    - id: a1
                      title: Buy milk
                    deleted:
                    - b2
                experimentalStrategy:
                  default: incremental
                  override: {}
              schema:
                $ref: "#/components/schemas/WatermelonPull"
        "400":
          $ref: "#/components/responses/invalid_request"
        "401":
          $ref: "#/components/responses/unauthenticated"
        "403":
          $ref: "#/components/responses/forbidden"
        "404":
          description: "not_found: no collection has this name"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:not_found
                title: Not found
                status: 404
                code: not_found
                detail: no collection has this name
        "409":
          description: "conflict: a table or column has a name that WatermelonDB cannot\
            \ use"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:conflict
                title: Conflict
                status: 409
                code: conflict
                detail: a table or column has a name that WatermelonDB cannot use
        "413":
          description: "too_large: more than one request can carry"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:too_large
                title: Too large
                status: 413
                code: too_large
                detail: more than one request can carry
        "422":
          description: "key_required: a table's key has several columns"
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
              example:
                type: urn:tidemark:problem:key_required
                title: Table has no key
                status: 422
                code: key_required
                detail: a table's key has several columns
        "429":
          $ref: "#/components/responses/rate_limited"
        "503":
          $ref: "#/components/responses/unavailable"
      security:
      - bearer:
        - user
        - admin
security:
- bearer: []
servers:
- url: /
  description: The service that gave this document
info:
  title: Tidemark
  version: 0.1.0
  description: A REST audit and sync API for PostgreSQL.
