# Tracks every table that you create in the trial's database. See docs/config-as-code.md.
schemas:
  public: {}
