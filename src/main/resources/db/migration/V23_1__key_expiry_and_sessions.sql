alter table tidemark.api_key
  add expires_at timestamptz,
  -- Set for a person's session in the console, which is a key in a cookie. Renewals move expires_at up to this time.
  add session_ends_at timestamptz;
