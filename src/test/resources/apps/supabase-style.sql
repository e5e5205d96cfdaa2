-- The test puts its own names for the schemas auth and public, and for the role authenticated.
create function auth.uid() returns uuid language sql stable
  return (nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub')::uuid;

create table public.lists (
  id bigint generated always as identity primary key, owner uuid not null default auth.uid(), title text not null,
  locked boolean not null default false, likes int not null default 0);
create table public.shares (list_id bigint references public.lists, user_id uuid, primary key (user_id, list_id));
create table public.items (
  id uuid primary key default gen_random_uuid(), list_id bigint not null references public.lists,
  author uuid not null default auth.uid(), body text not null, written_as text not null default current_user);

create function public.share_with_owner() returns trigger language plpgsql security definer as $$
begin
  insert into public.shares values (new.id, new.owner);
  return null;
end $$;
create trigger share_with_owner after insert on public.lists for each row execute function public.share_with_owner();

create function public.my_lists() returns setof text language sql stable as 'select title from public.lists order by id';

alter table public.lists enable row level security;
alter table public.shares enable row level security;
alter table public.items enable row level security;
create policy read on public.lists for select using (owner = auth.uid());
create policy create_own on public.lists for insert with check (owner = auth.uid());
create policy change_own on public.lists for update using (owner = auth.uid() and not locked) with check (true);
create policy read on public.items for select using (true);
create policy write_politely on public.items for insert with check (author = auth.uid() and body <> 'spam');
create policy delete_own on public.items for delete using (author = auth.uid());

grant usage on schema auth, public to authenticated;
grant select, insert, update (title, locked) on public.lists to authenticated;
grant select, insert, delete on public.items to authenticated;
