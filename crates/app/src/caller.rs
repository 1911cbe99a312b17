//! Who is asking.
//!
//! Sign-in gives only a tenant and an ID. Here they are looked up in the directory, once for each request, and become the
//! [`Caller`] or [`Admin`] that the other modules take.

use std::{borrow::Cow, ops::Deref, sync::Arc};

use huiqian_api::{GrantView, Me, Person, Problem};
use huiqian_domain::{
    catalog::Catalog,
    directory::{Permission, User},
    engine::Facts,
    ids::{TenantId, UserId},
    instance::{Grant, Instance},
    refusal::Code,
    time::Time,
};
use huiqian_store::listings::Filter;

use super::Gateway;
use crate::{fault, sign_in::Identity};

/// An active user, with their tenant's catalog as it was when they asked.
#[derive(Clone)]
pub struct Caller {
    pub tenant: TenantId,
    pub catalog: Arc<Catalog>,
    /// By the database's clock.
    pub now: Time,
    /// Carried to the commands that they send, and from those to the events.
    pub traceparent: Option<String>,
    user: User,
}

impl Gateway {
    /// The directory is asked each time, so a leaver's token stops working with the import that deactivates them.
    pub async fn caller(&self, Identity { tenant, user }: Identity) -> Result<Caller, Problem> {
        let (catalog, now) = self.look_up(&tenant).await?;
        let unknown = || Code::UnknownActor.because(format!("`{user}` is not an active user of tenant `{tenant}`."));
        let user = catalog.directory.active_user(&user).ok_or_else(unknown)?.clone();
        Ok(Caller { tenant, catalog, now, traceparent: None, user })
    }

    /// The caller with a catalog that has these instances' flows: one may have been published since they asked.
    pub(super) async fn caught_up<'c, 'i>(
        &self,
        caller: &'c Caller,
        instances: impl IntoIterator<Item = &'i Instance>,
    ) -> Result<Cow<'c, Caller>, Problem> {
        let instances: Vec<_> = instances.into_iter().collect();
        let mut caller = Cow::Borrowed(caller);
        if instances.iter().any(|instance| caller.catalog.flow(&instance.flow, instance.flow_version).is_none()) {
            caller =
                Cow::Owned(self.caller(Identity { tenant: caller.tenant.clone(), user: caller.id().clone() }).await?);
        }
        // Otherwise a request that exists would be "not found", and be missing from lists.
        for instance in instances {
            caller.catalog.can_run(instance).map_err(fault::of_store)?;
        }
        Ok(caller)
    }
}

impl Caller {
    pub fn user(&self) -> &User {
        &self.user
    }

    pub fn id(&self) -> &UserId {
        &self.user.id
    }

    /// Whether they may read every instance of their tenant.
    pub fn reads_all(&self) -> bool {
        self.user.has(Permission::Admin) || self.user.has(Permission::Audit)
    }

    /// What every search of theirs starts from.
    pub(super) fn filter(&self) -> Filter<'_> {
        Filter { reader: (!self.reads_all()).then_some(self.id().as_str()), ..Filter::default() }
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts::new(&self.catalog, self.now)
    }

    pub fn person(&self, id: &str) -> Person {
        let is_our_own = UserId::TIMER.as_str() == id || UserId::DIRECTORY.as_str() == id;
        let name =
            self.catalog.directory.user(id).and_then(|user| user.name.as_deref()).or(is_our_own.then_some("Huiqian"));
        Person { id: id.into(), name: name.unwrap_or(id).into() }
    }

    pub(super) fn grant_view(&self, grant: &Grant) -> GrantView {
        GrantView { by: grant.by.as_ref().map(|by| self.person(by)), reason: grant.reason.clone() }
    }

    pub fn me(&self) -> Me {
        let Person { id, name } = self.person(self.id());
        let permissions = self.user.permissions.iter().copied().map(Into::into).collect();
        Me { id, name, tenant: self.tenant.to_string(), locale: self.user.locale.clone(), permissions }
    }
}

/// A caller who has `approval:admin`. A function that takes one cannot be reached without the check.
#[derive(Clone)]
pub struct Admin(Caller);

impl TryFrom<Caller> for Admin {
    type Error = Problem;

    fn try_from(caller: Caller) -> Result<Self, Problem> {
        if !caller.user.has(Permission::Admin) {
            return Err(Problem::forbidden(format!(
                "This needs `{}`, which `{}` lacks.",
                Permission::Admin,
                caller.id()
            )));
        }
        Ok(Self(caller))
    }
}

impl Deref for Admin {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.0
    }
}
