alter table tidemark.settings add archive_after text not null default 'never';
