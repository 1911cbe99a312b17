-- The services of 0.1 name the columns that they read and write, so they leave these as they are.
alter table person add column calendar text, add column time_zone text;
alter table department
    add column calendar text,
    add column time_zone text,
    add column attributes text not null default '{}';

-- An attribute that 0.1 stored has no row here until an import has it.
create table attribute_type (
    tenant text collate "C" not null,
    -- `attributes` for people, or `department_attributes`.
    owner text collate "C" not null,
    name text collate "C" not null,
    revision bigint not null,
    type text not null,
    primary key (tenant, owner, name)
);
