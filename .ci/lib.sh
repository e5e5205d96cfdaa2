# Shared by the suites: a scratch directory, and background processes that end with the script.
scratch=$(mktemp -d)
started=()

finish() {
  local status=$? i
  for ((i = ${#started[@]} - 1; i >= 0; i--)); do
    kill "${started[i]}" 2>/dev/null || true
    wait "${started[i]}" 2>/dev/null || true
  done
  ((status == 0)) || tail -n 20 "$scratch"/*.log >&2 || true
  rm -rf "$scratch"
}
trap finish EXIT

# background NAME COMMAND...: its output goes to $scratch/NAME.log.
background() {
  "${@:2}" >"$scratch/$1.log" 2>&1 &
  started+=($!)
}

# eventually COMMAND...: tries for two minutes, or until the last background process ends.
eventually() {
  local deadline=$((SECONDS + 120))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! kill -0 "${started[-1]}" 2>/dev/null; then
      echo "Gave up on: $*" >&2
      return 1
    fi
    sleep 0.3
  done
}

# Starts the packaged service on its embedded database, with a new admin key and JWT secret.
start_service() {
  export TIDEMARK_ADMIN_KEY=$(openssl rand -hex 24) TIDEMARK_JWT_SECRET=$(openssl rand -hex 24)
  background tidemark env QUARKUS_HTTP_PORT=0 QUARKUS_SHUTDOWN_TIMEOUT=1s TIDEMARK_DATA_DIR="$scratch/data" \
    java -Xmx256m -jar target/quarkus-app/quarkus-run.jar
}

base64url() { openssl base64 -A | tr '+/' '-_' | tr -d =; }

# jwt USER: a token for the service of start_service.
jwt() {
  local signed
  signed=$(printf '{"alg":"HS256"}' | base64url).$(printf '{"sub":"%s","exp":%d}' "$1" $((EPOCHSECONDS + 600)) | base64url)
  echo "$signed.$(printf %s "$signed" | openssl dgst -binary -sha256 -hmac "$TIDEMARK_JWT_SECRET" | base64url)"
}

# Waits for the service that was started as "tidemark", and sets TIDEMARK_URL and database from what it prints.
await_banner() {
  eventually grep '^  Database' "$scratch/tidemark.log"
  export TIDEMARK_URL=$(sed -n 's|^  Console *\(.*\)/$|\1|p' "$scratch/tidemark.log")
  database=$(sed -n 's/^  Database *//p' "$scratch/tidemark.log")
}

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}
