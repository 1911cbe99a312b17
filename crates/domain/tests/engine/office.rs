//! One request in a small company, with its whole history.

use std::sync::Arc;

use huiqian_domain::{
    catalog::Catalog,
    command::{Action, Command, FormWithdrawn},
    directory::{Directory, Permission, User},
    engine::{self, Decided, Facts},
    event::Event,
    flow::Flow,
    history::Entry,
    ids::{FlowVersion, TaskId, TenantId},
    instance::{Instance, Task},
    refusal::Refusal,
    time::Time,
};

#[derive(Clone)]
pub struct Office {
    pub catalog: Catalog,
    pub now: Time,
    pub instance: Option<Instance>,
    pub history: Vec<Entry>,
    pub events: Vec<Event>,
    /// Other requests, which a form may name.
    pub requests: Arc<[Instance]>,
}

/// `ivy` submits, `zed` is an admin, `sys` a system, `bot` may decide automatically, and `aud` is an auditor.
/// Everyone else reports to `max`.
pub fn company<'a>(staff: impl IntoIterator<Item = &'a str>) -> Directory {
    let mut directory = Directory::default();
    directory.put_user(User::new("max".into()));
    for id in staff.into_iter().chain(["ivy"]) {
        directory.put_user(User { manager: Some("max".into()), roles: vec!["staff".into()], ..User::new(id.into()) });
    }
    for (id, permission) in
        [("zed", Permission::Admin), ("sys", Permission::System), ("bot", Permission::Auto), ("aud", Permission::Audit)]
    {
        directory.put_user(User { permissions: vec![permission], ..User::new(id.into()) });
    }
    directory
}

pub fn command(actor: &str, action: Action) -> Command {
    let command = Command::new("c".into(), "i".into(), action, actor.into());
    Command { flow: Some("t".into()), comment: Some("because".into()), ..command }
}

pub fn notice() -> FormWithdrawn {
    FormWithdrawn {
        notice_id: "n".into(),
        instance_id: "i".into(),
        withdrawn_by: "forms".into(),
        tenant: TenantId::DEFAULT,
        form_id: None,
        reason: Some("typed twice".into()),
    }
}

impl Office {
    pub fn new(directory: Directory, flow: &str) -> Self {
        Self::running(directory, Flow::parse(flow).unwrap_or_else(|problems| panic!("{problems}\n{flow}")).flow)
    }

    /// With a flow that 0.1 published, though it may not pass today's checks.
    pub fn with_stored(directory: Directory, flow: &str) -> Self {
        Self::running(directory, Flow::load(flow).unwrap_or_else(|problem| panic!("{problem}\n{flow}")))
    }

    fn running(directory: Directory, flow: Flow) -> Self {
        let mut catalog = Catalog::default();
        catalog.directory = Arc::new(directory);
        catalog.put_flow(FlowVersion(1), Arc::new(flow));
        let now = "2027-01-04T09:00:00Z".parse::<jiff::Timestamp>().unwrap().into();
        Self { catalog, now, instance: None, history: Vec::new(), events: Vec::new(), requests: Arc::default() }
    }

    /// The version that the request is on.
    pub fn flow(&self) -> &Flow {
        let version = self.instance.as_ref().map(|instance| instance.flow_version);
        version.map_or(self.catalog.latest("t").unwrap().1, |version| self.catalog.flow("t", version).unwrap())
    }

    pub fn instance(&self) -> &Instance {
        self.instance.as_ref().unwrap()
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts { requests: &self.requests, ..Facts::new(&self.catalog, self.now) }
    }

    pub fn consider(&self, command: &Command) -> Result<Decided, Refusal> {
        engine::decide(self.instance.as_ref(), command, &self.facts())
    }

    /// Gives the events of the command.
    pub fn keep(&mut self, decided: Decided) -> Vec<Event> {
        self.instance = Some(decided.instance);
        self.history.push(decided.entry);
        self.events.extend_from_slice(&decided.events);
        decided.events
    }

    #[track_caller]
    pub fn send(&mut self, command: &Command) -> Vec<Event> {
        self.keep(self.consider(command).unwrap())
    }

    #[track_caller]
    pub fn act(&mut self, actor: &str, action: Action) -> Vec<Event> {
        self.send(&self.on_own_task(actor, action))
    }

    pub fn on_own_task(&self, actor: &str, action: Action) -> Command {
        Command { task_id: self.newest_task(|task| task.involves(&actor.into())), ..command(actor, action) }
    }

    pub fn newest_task(&self, test: impl Fn(&Task) -> bool) -> Option<TaskId> {
        self.instance.as_ref()?.tasks.iter().rfind(|task| test(task)).map(|task| task.id)
    }

    pub fn withdraw_form(&mut self) -> Vec<Event> {
        self.keep(engine::withdraw_form(self.instance(), &notice(), &self.facts()))
    }
}
