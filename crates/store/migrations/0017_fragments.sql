-- Every version of every fragment.
create table fragment (
    tenant text collate "C" not null,
    name text collate "C" not null,
    version integer not null,
    revision bigint not null,
    source text not null,
    published_at timestamptz not null default now(),
    published_by text,
    primary key (tenant, name, version)
);

-- A flow's version has its own copy of each fragment that it includes, in order of name, so that its row is all it needs.
alter table flow add fragment_names text[] not null default '{}', add fragment_sources text[] not null default '{}';
