# The shell in which a page's examples run. The test sets SERVICE, TIDEMARK_ADMIN_KEY and TIDEMARK_DATABASE_URL.
set -euo pipefail
shopt -s inherit_errexit

# Points an example at the service under test, and fails on an error status. A stream is read for two seconds.
curl() {
  local argument arguments=()
  for argument; do
    case $argument in
      --fail*) ;;
      # The history here is only seconds old.
      at=-P*) arguments+=(at=-PT0S) ;;
      *) arguments+=("${argument//localhost:8080/$SERVICE}") ;;
    esac
  done
  if [[ $* == */stream* ]]; then
    command curl --silent --fail --max-time 2 "${arguments[@]}" || (($? == 28))
  else
    command curl --silent --show-error --fail-with-body "${arguments[@]}"
  fi
}

sql() {
  psql --quiet --no-psqlrc --set ON_ERROR_STOP=1 "$TIDEMARK_DATABASE_URL" "$@"
}

KEY=$TIDEMARK_ADMIN_KEY
DATABASE=$TIDEMARK_DATABASE_URL
