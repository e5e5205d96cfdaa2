# What to track, and for how long. Each pod applies it when it starts. See docs/config-as-code.md.
# To start from a database that is set up already, replace it by the answer to GET /v1/config.

schemas:
#  public:
#    retention: P1Y
#    excludeTables: [schema_migrations]

tables:
#  public.customers:
#    excludeColumns: [card_number]

collections:

subscriptions:
