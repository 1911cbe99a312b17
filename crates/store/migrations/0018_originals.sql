-- The ID of the request that this one revokes or amends, so that a batch knows to load that one too.
alter table instance add original text collate "C";

-- From here on, `instance_status.status` is REVOKED, SUPERSEDED or REVOCATION for an approved instance that has such a
-- mark, and `ended_at` is null while a revocation or amendment of the instance is under way.
