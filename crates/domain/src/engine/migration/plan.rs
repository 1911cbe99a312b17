//! Before the new version is walked: which steps it shares with the old, and putting the old visits aside.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    mem::discriminant,
    rc::Rc,
};

use super::{Former, Formers, variables_before};
use crate::{
    budget::cost,
    engine::{
        filling::Refit,
        turn::Turn,
        undo::{self, UndoKind},
    },
    fields::Fields,
    flow::{Flow, Human, Step, StepIx, StepKind},
    form::is_blank,
    history::{Change, Migration},
    ids::{FlowVersion, Revision, StepId, TaskId, UserId, VisitId},
    instance::{Basis, DroppedStep, Entrance, Instance, StepOutcome, Task, Verdict, Visit, VisitState},
    refusal::{Code, Refusal},
};

pub(super) struct Plan<'a> {
    old: &'a Flow,
    next: &'a Flow,
    /// The place in the new version of each old step that it has.
    places: HashMap<StepIx, StepIx>,
    /// The fields that any of those steps showed, and now hides.
    newly_hidden: BTreeSet<&'a str>,
    formers: Formers,
    /// Visits that a `keep_approvals` return undid, and which mean the same under the new version.
    kept: BTreeSet<StepIx>,
    done: Vec<Deed>,
}

/// Something irreversible, which the new version must take over as it is.
pub(super) struct Deed {
    step: StepIx,
    tasks: Vec<TaskId>,
}

impl<'a> Plan<'a> {
    pub fn new(turn: &Turn<'a>, next: &'a Flow, refit: &Refit) -> Result<Self, Refusal> {
        let (old, instance) = (turn.flow, &turn.instance);
        let by_id: HashMap<_, _> = next.steps.iter().map(|step| (&step.id, step)).collect();
        let place =
            |step: &Step| Some((step.span.start, by_id.get(&step.id).filter(|it| is_same(step, it))?.span.start));
        let places: HashMap<_, _> = old.steps.iter().filter_map(place).collect();
        let newly_hidden = places.iter().flat_map(|(then, now)| {
            next[*now].hidden.iter().filter(|field| !old[*then].hidden.contains(field)).map(String::as_str)
        });
        let newly_hidden = newly_hidden.collect();
        let mut plan =
            Self { old, next, places, newly_hidden, formers: Formers::new(), kept: BTreeSet::new(), done: Vec::new() };
        plan.find_deeds(instance)?;

        let passed_over = plan.passed_over(instance);
        let shelved = instance.kept.iter().filter(|(_, visit)| visit.basis.is_some());
        // A step that found too few people has yet to take its yeses off the shelf.
        let begun =
            instance.visits.iter().filter(|(step, visit)| !(visit.is_short() && instance.kept.contains_key(step)));
        for (step, visit) in passed_over.iter().chain(shelved).chain(begun) {
            let Some(place) = plan.place_of(*step) else { continue };
            let former = plan.former(instance, *step, visit, refit);
            turn.budget.spend((visit.tasks.len() + former.basis.variables.len()) * cost::PART)?;
            plan.formers.insert(place, Rc::new(former));
        }
        let means_the_same = |step: &StepIx| {
            plan.place_of(*step).is_some_and(|place| plan.is_unchanged(*step, place))
                && plan.good_from(instance, *step, refit) == Some(Revision(0))
        };
        let kept = instance.kept.iter().filter(|(_, visit)| visit.basis.is_none()).map(|(step, _)| *step);
        plan.kept = kept.filter(means_the_same).collect();
        Ok(plan)
    }

    fn place_of(&self, step: StepIx) -> Option<StepIx> {
        Some(step.moved_to(*self.places.get(&step.whole())?))
    }

    /// Either version may say that a step is irreversible: the later one may be there to stop a second payment.
    fn find_deeds(&mut self, instance: &Instance) -> Result<(), Refusal> {
        let old = self.old;
        let mut ever_done = instance.tasks.iter().filter(|task| task.is_irreversible(old)).filter_map(|task| task.step);
        if let Some(gone) = ever_done.find(|step| self.place_of(*step).is_none()) {
            return Err(irreversible(&old[gone].id));
        }
        for (step, visit) in &instance.visits {
            let is_deed = |task: &&Task| {
                let is_so_now = |place: StepIx| task.is_irreversible_in(&self.next[place]);
                task.is_irreversible(old) || self.place_of(*step).is_some_and(is_so_now)
            };
            let deeds: Vec<_> = instance.tasks_of(visit).filter(is_deed).collect();
            if deeds.is_empty() && !visit.irreversible {
                continue;
            }
            // A block is so only if a jump has left a payment behind in it, to which its conditions would lead again.
            let place = self.place_of(*step).filter(|_| old[*step].branches().is_empty());
            let tasks = deeds.iter().filter(|task| task.is_live()).map(|task| task.id).collect();
            self.done.push(Deed { step: place.ok_or_else(|| irreversible(&old[*step].id))?, tasks });
        }
        Ok(())
    }

    /// The steps inside blocks that an admin jumped over whole. They have no visits, but were skipped all the same.
    fn passed_over(&self, instance: &Instance) -> BTreeMap<StepIx, Visit> {
        let is_unopened =
            |block| instance.visits.get(&block).is_some_and(|it| it.was_waived() && it.branches.is_empty());
        let inside =
            self.old.steps.iter().filter(|it| self.old.forks_above(it.span.start).any(|it| is_unopened(it.block)));
        let visit = |step| Visit {
            state: VisitState::Ended(StepOutcome::JumpedOver),
            ..Visit::new(VisitId(0), step, Entrance::default())
        };
        inside.map(|step| (step.span.start, visit(step))).collect()
    }

    fn former(&self, instance: &Instance, step: StepIx, visit: &Visit, refit: &Refit) -> Former {
        let place = self.places[&step.whole()];
        let good_from = self.good_from(instance, step, refit);
        let good_until = if refit.values.is_some() { instance.form_revision.next() } else { instance.form_revision };
        let basis = match visit.basis.as_deref() {
            Some(earlier) => Basis {
                good_from: good_from.and(earlier.good_from).and(good_from.max(earlier.good_from)),
                ..earlier.clone()
            },
            None => {
                let variables = (!visit.tasks.is_empty()).then(|| variables_before(self.old, instance, step));
                let variables = variables.into_iter().flatten().map(|(name, digest)| (name.into(), digest));
                Basis { good_from, good_until, variables: variables.collect() }
            }
        };
        let is_unchanged = self.is_unchanged(step, place);
        // An admin may have skipped a payment because it was made by hand.
        let does_something = matches!(self.old[step].kind, StepKind::Work(_) | StepKind::Service(_));
        Former {
            is_waived: visit.was_waived() && (does_something || (is_unchanged && good_from.is_some())),
            is_unchanged: is_unchanged && visit.basis.is_none(),
            has_same_timing: self.old[step].timing() == self.next[place].timing(),
            assigned: assigned_by(instance, step),
            visit: visit.clone(),
            basis,
        }
    }

    fn is_unchanged(&self, step: StepIx, place: StepIx) -> bool {
        let apart = |flow: &'a Flow, human: &Human| Vec::from_iter(human.apart_from.iter().map(|it| &flow[*it].id));
        match (&self.old[step].kind, &self.next[place].kind) {
            (StepKind::Approve(old), StepKind::Approve(new)) | (StepKind::Work(old), StepKind::Work(new)) => {
                let were_apart = apart(self.old, old);
                old.asks_as(new) && apart(self.next, new).iter().all(|other| were_apart.contains(other))
            }
            (StepKind::Compute(old), StepKind::Compute(new)) => old == new,
            (StepKind::Cc(old), StepKind::Cc(new)) => old == new,
            (StepKind::Finish { approved: old }, StepKind::Finish { approved: new }) => old == new,
            (_, _) => false,
        }
    }

    /// See [`Basis::good_from`].
    fn good_from(&self, instance: &Instance, step: StepIx, refit: &Refit) -> Option<Revision> {
        let (old, next) = (&self.old[step], &self.next[self.place_of(step)?]);
        // A yes may have outlived an edit that would now have voided it.
        let excuses_less = self.old.form.fields.iter().any(|(name, old)| {
            self.next
                .form
                .fields
                .get(name)
                .is_some_and(|new| !new.minor && (old.minor || (old.minor_if_lowered && !new.minor_if_lowered)))
        });
        let is_outdated = match (&old.kind, &next.kind) {
            (StepKind::Approve(_), _) => instance
                .form
                .names()
                .any(|field| !is_blank(instance.form.get(field)) && self.changes_sight(old, next, field)),
            // So may a service's answer, and there is no telling which values it was sent.
            (StepKind::Service(service), StepKind::Service(next)) if service.repeatable => {
                let steered = self.old.is_steered_by(service.sets.names());
                let matters_more = self.next.is_steered_by(next.sets.names()) && (excuses_less || !steered);
                matters_more && instance.form_revision > Revision(1)
            }
            (_, _) => false,
        };
        let from = if excuses_less { instance.form_revision } else { Revision(0) };
        (!refit.is_material && !is_outdated).then_some(from)
    }

    /// Whether a step may show one of its people a field that it kept from them, or would let their yes outlive an edit to
    /// a field that they saw.
    fn changes_sight(&self, old: &Step, next: &Step, field: &str) -> bool {
        let hides = |step: &Step| step.hidden.iter().any(|it| it == field);
        let readers = |flow: &'a Flow| flow.form.fields.get(field)?.visible_to.as_deref();
        let has_more_readers = readers(self.old)
            .is_some_and(|then| readers(self.next).is_none_or(|now| now.iter().any(|entry| !then.contains(entry))));
        if hides(next) { self.newly_hidden.contains(field) } else { hides(old) || has_more_readers }
    }

    /// Leaves the request at the start of the new version, with the tasks that it had.
    pub fn carry_out(self, turn: &mut Turn<'a>, to: FlowVersion, refit: Refit) -> Vec<Deed> {
        let instance = &turn.instance;
        let in_use = instance.tasks.iter().filter_map(|task| task.step).chain(instance.copied.iter().map(|it| it.step));
        let in_use: BTreeSet<_> = in_use.chain(self.kept.iter().copied()).map(StepIx::whole).collect();
        let migration = Migration {
            to,
            places: in_use.iter().filter_map(|step| Some((*step, self.place_of(*step)?))).collect(),
            dropped: in_use.iter().filter_map(|step| self.dropped(instance, *step)).collect(),
            acted: self.acted(instance),
            title: refit.title,
        };

        let known: BTreeSet<_> = instance.visits.keys().chain(instance.kept.keys()).copied().collect();
        for step in known.into_iter().rev() {
            let is_open = turn.instance.visits.get(&step).is_some_and(|visit| !visit.has_ended());
            if self.place_of(step).is_none() {
                undo::undo_step(turn, step, UndoKind::Migration, false);
            } else if is_open || (turn.instance.kept.contains_key(&step) && !self.kept.contains(&step)) {
                turn.record(Change::StepUndone { step, keep: false, variables_seen: None });
            }
        }

        turn.flow = self.next;
        turn.record(Change::Migrated(Box::new(migration)));
        if let Some(values) = refit.values {
            turn.record(Change::FormEdited {
                values,
                material: refit.is_material,
                filled_in: refit.filled_in,
                title: None,
            });
        }
        turn.formers = self.formers;
        self.done
    }

    /// For a step that is gone, or that shows more than it did: what it now shows may be meant for other people.
    fn dropped(&self, instance: &Instance, place: StepIx) -> Option<DroppedStep> {
        let (step, next) = (&self.old[place], self.place_of(place).map(|place| &self.next[place]));
        if next.is_some_and(|next| step.hidden.iter().all(|field| next.hidden.contains(field))) {
            return None;
        }
        let tasks = instance.tasks.iter().filter(|task| task.step.is_some_and(|it| it.whole() == place));
        let hidden: BTreeSet<_> = step.withholds().chain(next.into_iter().flat_map(Step::withholds)).collect();
        Some(DroppedStep {
            id: step.id.clone(),
            name: step.name.clone(),
            hidden: hidden.into_iter().map(String::from).collect(),
            tasks: tasks.filter(|task| !instance.is_left_behind(task)).map(|task| task.id).collect(),
            copied: instance.copied.iter().filter(|it| it.step == place).flat_map(|it| it.people.clone()).collect(),
        })
    }

    /// Who has acted in the steps that the new version keeps apart. Of two acts that it would not have allowed together,
    /// the first counts, so that the other's step looks for someone else. Work cannot be asked for again, and comes first.
    fn acted(&self, instance: &Instance) -> BTreeMap<UserId, Vec<StepIx>> {
        let mut decided: Vec<&Task> = instance.tasks.iter().filter(|task| task.counts()).collect();
        decided.sort_by_key(|task| task.decision.as_ref().map(|it| (it.verdict != Verdict::Done, it.entry)));
        let decided = decided.into_iter().filter_map(|task| Some((instance.first_decider(task)?, task.step?)));
        let noted = instance.acted.iter().flat_map(|(person, steps)| steps.iter().map(move |step| (person, *step)));

        let mut acted = BTreeMap::<UserId, Vec<StepIx>>::new();
        for (person, step) in decided.chain(noted) {
            let Some(place) = self.place_of(step.whole()) else { continue };
            let Some(Human { apart_from, .. }) = self.next[place].human().filter(|it| !it.apart_from.is_empty()) else {
                continue;
            };
            let steps = acted.entry(person.clone()).or_default();
            if steps.iter().all(|other| *other != place && !apart_from.contains(other)) {
                steps.push(place);
            }
        }
        acted
    }
}

/// For two steps of one ID. A service that is another system's, or a vote on other rows, is a new step.
fn is_same(old: &Step, new: &Step) -> bool {
    if let (StepKind::Service(old), StepKind::Service(new)) = (&old.kind, &new.kind) {
        return old.service_type == new.service_type;
    }
    discriminant(&old.kind) == discriminant(&new.kind) && old.per() == new.per()
}

fn assigned_by(instance: &Instance, step: StepIx) -> Vec<Fields> {
    let own = instance.assignments.iter().enumerate().filter(|(_, assignment)| assignment.step == Some(step));
    own.map(|(place, assignment)| {
        let by_admins = || instance.assignments[place..].iter().filter(|it| it.step.is_none());
        let mut values = assignment.values.to_object();
        values.retain(|name, _| by_admins().all(|it| it.values.get(name).is_none()));
        values.into()
    })
    .collect()
}

impl Deed {
    pub fn require_inherited(&self, turn: &Turn<'_>) -> Result<(), Refusal> {
        let has_them = |visit: &Visit| visit.irreversible && self.tasks.iter().all(|task| visit.tasks.contains(task));
        if turn.instance.visits.get(&self.step).is_some_and(has_them) {
            return Ok(());
        }
        Err(irreversible(&turn.flow[self.step].id))
    }
}

fn irreversible(step: &StepId) -> Refusal {
    let message = format!(
        "Step `{step}` is irreversible. That version would leave it out, run it again, change what it acted on, or ask \
         someone before it, such as the successor of an approver who has moved or left."
    );
    Code::Irreversible.because(message).with("cause", "migration").with("step", step)
}
