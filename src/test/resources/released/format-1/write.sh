#!/usr/bin/env bash
# Writes database.sql and answers.json with the release of format 1 (commit 5936600). UpgradeIT opens them.
# Both stand for what users have stored, so never write them again with a later build.
#
# Usage: write.sh RELEASED_JAR URL_OF_AN_EMPTY_DATABASE     (as the superuser postgres; needs psql, pg_dump, curl, jq)
set -euo pipefail
jar=$(realpath "$1") database=$2
cd "$(dirname "$0")"

admin=test-admin-key
jwt_secret=a-secret-for-tests-that-is-long-enough
output=$(mktemp)
TIDEMARK_DATABASE_URL=$database TIDEMARK_ADMIN_KEY=$admin TIDEMARK_JWT_SECRET=$jwt_secret QUARKUS_HTTP_PORT=0 \
  java -jar "$jar" >"$output" 2>&1 &
service=$!
trap 'kill $service 2>/dev/null || true; rm "$output"' EXIT
until url=$(grep -oP 'Listening on: \K\S+' "$output"); do kill -0 $service; sleep 0.5; done

base64url() { basenc --base64url --wrap=0 | tr -d =; }
claims=$(printf '{"alg":"HS256"}' | base64url).$(printf '{"sub":"ann","exp":4102444800}' | base64url)
ann=$claims.$(printf %s "$claims" | openssl dgst -sha256 -hmac $jwt_secret -binary | base64url)

sql() { psql "$database" --quiet --set ON_ERROR_STOP=1 "${@/#/--command=}"; }
as() { curl -sS --fail-with-body --globoff --oauth2-bearer "$1" "$url/v1/$2" "${@:3}"; }
api() { as $admin "$@"; }
put() { local answer; answer=$(api "$1" -X PUT --json "$2") || { echo "$answer" >&2; return 1; }; }
answers='{"reads": {}}'
keep() { answers=$(jq --arg name "$1" --argjson value "$2" 'setpath($name / "."; $value)' <<<"$answers"); }
keep_read() { answers=$(jq --arg path "$1" --argjson value "$(api "$1")" '.reads[$path] = $value' <<<"$answers"); }

sql "create type stage as enum ('new', 'paid');
     create table customers (id int primary key, name text, email text, card text);
     create table purchases (id int primary key, customer_id int references customers, state stage, total numeric(8,2));
     create table todos (id int primary key, owner text not null, title text, done boolean not null default false);
     create table accounts (id int primary key, login text, password_hash text, api_key text, token_count int);
     create table devices (id int primary key, owner text, reset_token text);
     create table integrations (id int primary key, client_secret text, note text);
     create table sessions (session_key text primary key, session_data text);
     create table visits (id int primary key, page text);
     create table drafts (id int primary key, body text, internal_note text);
     create table readings (id int primary key, value int) partition by range (id);
     create table readings_rest partition of readings default"

# The history must never expire, however old this file gets.
put retention '{"retention": "forever"}'
put tables/customers '{"excludeColumns": ["card"], "retention": "P100Y"}'
put tables/integrations '{"includeColumns": ["client_secret"]}'
put tables/readings '{"capture": "keys"}'
put schemas/public '{"excludeColumns": ["internal_note"]}'
# todos has a rule without columns. The rule of devices names a credential column.
put collections/app '{"tables": [
  {"table": "todos", "where": {"owner": {"claim": "sub"}}, "write": ["insert", "update", "delete"]},
  {"table": "devices", "where": {"owner": {"claim": "sub"}}, "columns": ["id", "reset_token"]}]}'
keep keys.finance "$(api keys --json '{"name": "finance", "role": "auditor", "tables": ["customers", "purchases", "refunds"]}')"
keep keys.support "$(api keys --json '{"name": "support", "role": "auditor", "tables": ["todos"]}')"
keep keys.everything "$(api keys --json '{"name": "everything", "role": "auditor"}')"

sql "insert into visits values (1, '/')"
keep tokens.purged "$(api 'token?table=visits' | jq .token)"
sql "insert into visits values (2, '/shop')"
api 'tables/visits?purge=true' -X DELETE

keep tokens.start "$(api token | jq .token)"
keep tokens.ordersStart "$(api 'token?table=purchases' | jq .token)"
sql "set tidemark.actor = 'bob'" "set tidemark.context = '{\"ticket\": 518}'" \
  "insert into customers values (1, 'Ann', 'ann@example.com', '4111-1'), (2, 'Eve', 'eve@example.com', '4111-2')" \
  "insert into purchases values (1, 1, 'new', 10.50), (2, 2, 'new', 3)" \
  "update purchases set state = 'paid' where id = 1" \
  "alter table purchases rename to orders" \
  "alter table orders rename state to status" \
  "update orders set total = 12 where id = 1" \
  "update orders set id = 3 where id = 2" \
  "update customers set email = null where id = 2" \
  "insert into todos values (1, 'ann', 'Buy milk'), (2, 'ann', 'Call Bob'), (3, 'bob', 'Not for Ann')" \
  "insert into accounts values (1, 'ann', 'logged-hash', 'logged-key', 0)" \
  "insert into devices values (1, 'ann', 'named-in-a-rule')" \
  "insert into integrations values (1, 'named-in-options', 'left out')" \
  "insert into sessions values ('logged-session', 'data')" \
  "insert into readings values (1, 20)" "update readings set value = 21" \
  "insert into drafts values (1, 'first')"
# A gap in the capture of drafts.
api tables/drafts -X DELETE
sql "update drafts set body = 'unseen'"
put tables/drafts '{}'

keep digests.beforeErasure "$(api integrity/digest)"
keep erasure "$(api erasures --json '{"table": "customers", "key": {"id": 2}, "columns": ["email"]}')"

push='{"collection": "app", "clientId": "phone", "transactions": [{"id": "t1", "mutations": [
  {"table": "todos", "op": "insert", "values": {"id": 4, "owner": "ann", "title": "From the phone"}}]}]}'
keep push.request "$push"
keep push.answer "$(as "$ann" push --json "$push")"
keep device.loaded "$(as "$ann" 'sync?collection=app')"
keep device.halfLoaded "$(as "$ann" 'sync?collection=app&limit=2')"
keep device.watermelon "$(as "$ann" watermelondb/app)"

end=$(api token | jq -r .token) orders_end=$(api 'token?table=orders' | jq -r .token)
start=$(jq -r .tokens.start <<<"$answers") orders_start=$(jq -r .tokens.ordersStart <<<"$answers")
keep tokens.end "\"$end\""
keep_read "changes?since=$start&until=$end"
keep_read "changes?since=$start&until=$end&actor=bob&column=status"
keep_read "changes?table=orders&until=$orders_end&key=%7B%22id%22:1%7D"
keep_read "net-changes?table=orders&since=$orders_start&until=$orders_end"
keep_read "transactions?since=$start&until=$end"
keep_read "ddl?until=$end"
keep_read "rows?table=orders&token=$orders_end"
keep adminEvents "$(api admin-events | jq .items)"
keep digests.last "$(api integrity/digest)"

kill $service
wait $service || true
jq . <<<"$answers" >answers.json
# INSERT statements and no psql commands, so that JDBC can load it.
pg_dump "$database" --inserts --rows-per-insert=100 --no-owner --no-toast-compression | grep -v '^\\' >database.sql
