//! Plays a case on the engine alone, with a fake clock.

use huiqian_domain::{
    catalog::Catalog,
    command::{Action, Command, FormWithdrawn},
    engine::{self, Facts, Rota},
    event::{Answer, Outcome},
    ids::{FlowVersion, TenantId, UserId},
    instance::Instance,
    time::Time,
};

use crate::{Case, Difference, Failure, Move};

/// Monday 2027-01-04 09:00 UTC.
const START: Time = Time(1_799_053_200_000_000);
/// `remind: 1s` with `wait: 365d` would otherwise look like a hang.
const TIMERS_IN_A_WAIT: usize = 100_000;

struct Simulator {
    catalog: Catalog,
    rota: Rota,
    now: Time,
    instance: Option<Instance>,
    early_notice: Option<FormWithdrawn>,
}

impl Case {
    pub fn play(&self) -> Result<(), Failure> {
        let mut catalog = Catalog::default();
        catalog.directory = self.directory.clone();
        catalog.put_flow(FlowVersion(1), self.flow.value.clone());
        self.calendar.iter().for_each(|calendar| catalog.put_calendar(calendar.value.clone()));
        let mut simulator =
            Simulator { catalog, rota: Rota::default(), now: START, instance: None, early_notice: None };
        for (index, line) in self.script.iter().enumerate() {
            let mut answer = None;
            match line.make(index, &TenantId::DEFAULT, &self.flow.value, simulator.instance.as_ref())? {
                Move::Command(command) => answer = Some(simulator.send(&command)),
                Move::Notice(notice) => simulator.notify(notice),
                Move::Wait(length) => {
                    simulator
                        .wait_until(simulator.now.plus(length))
                        .map_err(|difference| line.failure(vec![difference]))?;
                }
            }
            line.check(answer.as_ref(), simulator.instance.as_ref())?;
        }
        Ok(())
    }
}

impl Simulator {
    fn facts(&self) -> Facts<'_> {
        Facts { rota: &self.rota, early_notice: self.early_notice.as_ref(), ..Facts::new(&self.catalog, self.now) }
    }

    fn send(&mut self, command: &Command) -> Answer {
        let result = engine::decide(self.instance.as_ref(), command, &self.facts());
        let answer = engine::answer(command, self.instance.as_ref(), &result);
        if let Ok(decided) = result {
            self.rota.advance(&decided);
            self.instance = Some(decided.instance);
        }
        answer
    }

    fn notify(&mut self, notice: FormWithdrawn) {
        match &self.instance {
            Some(instance) => self.instance = Some(engine::withdraw_form(instance, &notice, &self.facts()).instance),
            None => _ = self.early_notice.get_or_insert(notice),
        }
    }

    fn wait_until(&mut self, end: Time) -> Result<(), Difference> {
        for _ in 0..=TIMERS_IN_A_WAIT {
            let Some((at, command)) = self.next_timer().filter(|(at, _)| *at <= end) else {
                self.now = end;
                // An absence may have begun or ended. If none has, this is refused.
                if let Some(id) = self.instance.as_ref().map(|instance| instance.id.clone()) {
                    self.send(&Command::new("recheck".into(), id, Action::Recheck, UserId::DIRECTORY));
                }
                return Ok(());
            };
            self.now = self.now.max(at);
            let answer = self.send(&command);
            if answer.outcome != Outcome::Accepted {
                return Err(Difference::new("a due timer", "accepted", answer.message.unwrap_or_default()));
            }
        }
        Err(Difference::new("timers in one wait", format!("no more than the limit of {TIMERS_IN_A_WAIT}"), "more"))
    }

    /// What the reminder service would send next, and when.
    fn next_timer(&self) -> Option<(Time, Command)> {
        let instance = self.instance.as_ref()?;
        let (task, timer) = instance.timers().min_by_key(|(_, timer)| timer.at)?;
        let id = format!("timer-{}", timer.timer_id).into();
        let command = Command::new(id, instance.id.clone(), timer.action, UserId::TIMER);
        Some((timer.at, Command { task_id: task, timer_id: Some(timer.timer_id), ..command }))
    }
}
