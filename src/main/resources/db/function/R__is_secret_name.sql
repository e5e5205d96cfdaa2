create or replace function tidemark.is_secret_name(p_column text, p_table text, p_all_columns text[]) returns boolean
language sql immutable set search_path = pg_catalog, pg_temp as $$
  -- Whether a text or binary column of this name holds a credential. The pattern is matched against
  -- "column/table/,all,its,columns,". SecretNames.java reads it from this file, so it must mean the same to Java.
  -- A name counts by its last word: reset_token is a token, and token_type is not.
  select p_column || '/' || p_table || '/,' || array_to_string(p_all_columns, ',') || ',' ~ $pattern$(?ix)^(?:
      # In any table.
      (?: [^/]* (?: pass[_ -]?(?:word|phrase|code) | passwd | secret | token | credentials | jwt
                  | (?:api|access|auth|secret|private|session|signing|encryption|hmac|master|recovery)[_ -]?key
                  | (?:activation|confirmation|reset|verification)[_ -]?key | secret_key_base | (?:otp|mfa)[_ -]?seed
                  | (?:recovery|backup|otp|verification|reset|auth|authorization)[_ -]?code
                  | (?:session|secret)[_ -]?data | session[_ -]?state )
        | (?:[^/]*[_ -])? (?: pwd | otp | salt | credential )
        | (?:user|db|smtp|admin|hashed|encrypted)?[_ -]?pass | (?:pass|pw|pwd|pin|key)[_ -]?(?:hash|digest)
        | (?:remember|reset|activation|confirmation)[_ -]?(?:hash|digest)
      ) s? (?: [_ -]? (?: hash | hashed | digest | salt | checksum | encrypted | enc | ciphertext | crypt | value | pem
                        | confirmation | plain | raw | old | new | bak | backup | v?[0-9]+ ) )* /

      # Session stores, known by their columns: Laravel, Rails, express-session, Keycloak.
    | (?:id|payload) / [^/]* / (?=.*,payload,) (?=.*,last_activity,)
    | (?:session_id|data) / [^/]*session[^/]* / (?=.*,session_id,) (?=.*,data,)
    | sid / [^/]* / (?=.*,sess,)
    | (?:user_session_id|data) / offline_(?:user|client)_session /

      # Tables of tokens and keys: Django REST framework, Laravel Passport, Prisma's guides, Better Auth.
    | (?:key|digest|hash|value) / [^/]* (?:token|api_?key|secret|password)s? /
    | (?:id|access_token_id) / oauth_(?:access_tokens|refresh_tokens|auth_codes|device_codes) /
    | code / oauth2_provider_grant /
    | key / (?: account_emailconfirmation | otp_[th]otp_[th]otpdevice ) /
    | value / verification /

      # Lists of settings that hold signing keys, passwords or sessions among other things: Keycloak, Laravel's cache.
    | value / (?: component_config | identity_provider_config | realm_smtp_config | user_federation_config
                | authenticator_config_entry | client_attributes | server_config | credential | fed_user_credential ) /
    | value / cache / (?=.*,expiration,)
  )$pattern$
$$;
