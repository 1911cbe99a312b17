//! One pass through a step.

use minicbor::{Decode, Encode};
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use super::Basis;
use crate::{
    expression::Expression,
    fields::Fields,
    flow::{IfEmpty, People, Rule, Step, StepKind},
    ids::{SeatId, TaskId, UserId, Version, VisitId},
    refusal::Refusal,
};

#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
pub struct Visit {
    #[n(0)]
    pub id: VisitId,
    #[n(1)]
    pub state: VisitState,
    #[n(2)]
    pub entrance: Entrance,
    #[n(3)]
    pub records: Vec<Record>,
    /// The branches that a block runs, in order.
    #[n(4)]
    pub branches: Vec<usize>,
    /// In the order in which `in_order` asks them.
    #[n(5)]
    pub seats: Vec<SeatId>,
    #[n(6)]
    pub(crate) in_order: bool,
    #[n(7)]
    pub(crate) last_seat: SeatId,
    /// Its tasks in order of ID, less those that another has replaced.
    #[n(8)]
    pub tasks: Vec<TaskId>,
    #[n(9)]
    pub irreversible: bool,
    /// Once it is kept: what [`Instance::variables_before`](super::Instance::variables_before) was for its people.
    #[n(10)]
    pub(crate) variables_seen: Option<Digest>,
    /// Its key, if it is for one group of a step that has `per`.
    #[n(11)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Of those seats that have any, in order of seat.
    #[cbor(n(12), default)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<SeatTerms>,
    /// Once a migration has shelved it.
    #[n(13)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub basis: Option<Box<Basis>>,
}

/// What goes with a seat, whoever holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
pub struct SeatTerms {
    #[n(0)]
    pub seat: SeatId,
    /// The entries whose `where` or `until` its holder must meet.
    #[n(1)]
    pub conditions: Vec<(PeopleList, usize)>,
    /// A decimal.
    #[n(2)]
    pub weight: Option<String>,
    #[n(3)]
    pub has_veto: bool,
}

impl SeatTerms {
    pub(crate) fn new(seat: SeatId, weight: Option<String>) -> Self {
        Self { seat, conditions: Vec::new(), weight, has_veto: false }
    }
}

pub type Digest = [u8; 32];

/// How a visit came about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Encode, Decode)]
pub struct Entrance {
    /// A return or jump aimed at this step, so it is never skipped and its people are always asked.
    #[n(0)]
    pub targeted: bool,
    #[n(1)]
    pub returned: Option<Returned>,
    /// Neither a return to work that was done, nor a jump out of its branch, makes the doing undone.
    #[n(2)]
    pub irreversible: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
pub struct Returned {
    #[n(0)]
    pub by: UserId,
    #[n(1)]
    pub reason: Option<String>,
    #[n(2)]
    pub entry: Version,
}

#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
#[cbor(flat)]
pub enum VisitState {
    #[n(0)]
    Running,
    /// It found too few people. These wait for an admin to name more.
    #[n(1)]
    Short(#[n(0)] Vec<UserId>),
    /// It could not begin, for this reason.
    #[n(2)]
    Failed(#[n(0)] Refusal),
    #[n(3)]
    ServiceFailed,
    #[n(4)]
    Ended(#[n(0)] StepOutcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Encode, Decode, Display, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
#[cbor(index_only)]
pub enum StepOutcome {
    #[n(0)]
    Passed,
    #[n(1)]
    Rejected,
    /// It failed, and `on_reject: continue` let the flow go on.
    #[n(2)]
    Dissented,
    /// Its `skip_when` was true.
    #[n(3)]
    Skipped,
    /// It found nobody, and has `if_empty: skip`.
    #[n(4)]
    NobodyFound,
    /// An admin skipped it with CANCEL.
    #[n(5)]
    Cancelled,
    #[n(6)]
    JumpedOver,
    /// The instance ended first.
    #[n(7)]
    Abandoned,
}

/// A decision record: a rule, the values that it read, and its result.
#[derive(Clone, Debug, PartialEq, Serialize, Encode, Decode)]
#[cbor(flat)]
pub enum Record {
    /// `read` has names such as `form.amount`, and `result` is JSON text.
    #[n(0)]
    Evaluated {
        #[n(0)]
        formula: Formula,
        #[n(1)]
        read: Fields,
        #[n(2)]
        result: String,
    },
    #[n(1)]
    Found {
        #[n(0)]
        list: PeopleList,
        #[n(1)]
        entry: usize,
        #[n(2)]
        read: Fields,
        #[n(3)]
        people: Vec<UserId>,
        /// Where everyone counts: the holders of a role whom an earlier entry had found. One seat is for both posts.
        #[n(4)]
        #[cbor(default)]
        also: Vec<UserId>,
        /// Those who met the entry's condition, whichever entry found them first.
        #[cbor(n(5), default)]
        #[serde(skip_serializing_if = "Vec::is_empty")]
        qualified: Vec<UserId>,
        /// Whether it wants someone for a veto or a condition, and did not find them.
        #[cbor(n(6), default)]
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        is_unmet: bool,
    },
}

/// Which of a step's expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Encode, Decode)]
#[cbor(flat)]
pub enum Formula {
    #[n(0)]
    SkipWhen,
    #[n(1)]
    When {
        #[n(0)]
        branch: usize,
    },
    #[n(2)]
    Set {
        #[n(0)]
        entry: usize,
    },
    /// Its result is the sum over the seats.
    #[n(3)]
    Weight,
    #[n(4)]
    Due,
}

/// Which of a step's lists of people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Encode, Decode)]
#[cbor(index_only)]
pub enum PeopleList {
    #[n(0)]
    By,
    #[n(1)]
    IfEmpty,
    #[n(2)]
    To,
    #[n(3)]
    Veto,
}

impl Visit {
    pub(crate) fn new(id: VisitId, step: &Step, entrance: Entrance) -> Self {
        Self {
            id,
            state: VisitState::Running,
            irreversible: entrance.irreversible,
            entrance,
            records: Vec::new(),
            branches: Vec::new(),
            seats: Vec::new(),
            in_order: step.human().is_some_and(|human| human.rule == Rule::InOrder),
            last_seat: SeatId(0),
            tasks: Vec::new(),
            variables_seen: None,
            group: None,
            terms: Vec::new(),
            basis: None,
        }
    }

    pub fn terms_of(&self, seat: SeatId) -> Option<&SeatTerms> {
        Some(&self.terms[self.terms.binary_search_by_key(&seat, |terms| terms.seat).ok()?])
    }

    pub fn outcome(&self) -> Option<StepOutcome> {
        let VisitState::Ended(outcome) = self.state else { return None };
        Some(outcome)
    }

    pub fn has_ended(&self) -> bool {
        self.outcome().is_some()
    }

    /// Whether an admin skipped it.
    pub fn was_waived(&self) -> bool {
        matches!(self.outcome(), Some(StepOutcome::Cancelled | StepOutcome::JumpedOver))
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.state, VisitState::Failed(_) | VisitState::ServiceFailed)
    }

    pub fn is_short(&self) -> bool {
        matches!(self.state, VisitState::Short(_))
    }

    /// What each of its rules read, under names such as `form.amount`.
    pub fn readings(&self) -> impl Iterator<Item = &Fields> {
        self.records.iter().map(Record::reading)
    }

    /// The people that its rules found.
    pub fn found(&self) -> impl Iterator<Item = &UserId> {
        self.records.iter().flat_map(|record| match record {
            Record::Found { people, .. } => people.as_slice(),
            Record::Evaluated { .. } => &[],
        })
    }

    /// Those of them who met a condition.
    pub fn qualified(&self) -> impl Iterator<Item = &UserId> {
        self.records.iter().flat_map(Record::qualified)
    }
}

impl Record {
    pub fn qualified(&self) -> &[UserId] {
        if let Self::Found { qualified, .. } = self { qualified } else { &[] }
    }

    pub fn reading(&self) -> &Fields {
        let (Self::Evaluated { read, .. } | Self::Found { read, .. }) = self;
        read
    }
}

impl Formula {
    pub fn of(self, step: &Step) -> Option<&Expression> {
        match self {
            Self::SkipWhen => step.skip_when.as_ref(),
            Self::When { branch } => step.branches().get(branch)?.when.as_ref(),
            Self::Weight => step.human()?.weight.as_ref(),
            Self::Due => step.timing()?.due.as_ref()?.expression(),
            Self::Set { entry } => {
                let StepKind::Compute(set) = &step.kind else { return None };
                set.get(entry).map(|(_, expression)| expression)
            }
        }
    }
}

impl PeopleList {
    pub fn of(self, step: &Step) -> &[People] {
        match (self, step.human(), &step.kind) {
            (Self::By, Some(human), _) => &human.by,
            (Self::IfEmpty, Some(human), _) if let IfEmpty::Use(people) = &human.if_empty => people,
            (Self::To, _, StepKind::Cc(people)) => people,
            (Self::Veto, Some(human), _) => &human.veto,
            (Self::By | Self::IfEmpty | Self::To | Self::Veto, ..) => &[],
        }
    }
}
