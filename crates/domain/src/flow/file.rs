//! The flow file, key for key. The comments are what editors show, by way of the JSON Schema.

use std::borrow::Cow;

use indexmap::IndexMap;
use rust_decimal::Decimal;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use strum::VariantNames;

use super::{IfEmpty, IfInitiator, IfRepeated, OnReject, OnTimeout, People, Reserve, Rule, TakeBackRule, WithdrawRule};
use crate::{
    calendar::Span,
    document::{At, Content, Node, Problem, Read, Record, keywords},
    form::{Declaration, ExtraFields, Form},
    ids::{CalendarId, FlowKey, StepId},
    limits, record,
};

pub type Names = Option<Vec<At<String>>>;

record! {
    /// A Huiqian flow: a form and a tree of steps.
    #[derive(JsonSchema)]
    #[schemars(title = "Flow", deny_unknown_fields)]
    pub struct File {
        /// Its key. Publishing makes version 1, 2, …
        pub flow: FlowKey,
        pub name: Option<String>,
        /// Who may submit it. Default: anyone.
        pub starters: Option<At<Vec<At<People>>>>,
        /// The calendar in whose working time deadlines count. Default: round the clock.
        pub calendar: Option<CalendarId>,
        /// When the initiator may withdraw. Default: always.
        pub withdraw: Option<WithdrawRule>,
        /// When an approver may take a decision back. Default: cascade.
        pub take_back: Option<TakeBackRule>,
        pub form: Option<IndexMap<String, Declaration>>,
        /// What becomes of fields that `form` does not declare. Default: refuse.
        pub extra_fields: Option<ExtraFields>,
        /// The fields that lists show. Default: the first three short ones.
        pub summary: Names,
        /// Whether notifications show them too, and so carry them to mail and chat. Default: false.
        pub summary_in_messages: Option<At<bool>>,
        pub steps: At<Vec<Step>>,
    }
}

#[derive(JsonSchema, VariantNames)]
#[schemars(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Step {
    /// Asks people to approve or reject.
    Approve(Box<Human>),
    /// People do something and complete it.
    Work(Box<Human>),
    /// A task for another system.
    Service(Service),
    /// Sets variables from expressions.
    Compute(Compute),
    /// Tells people, and lets them read the instance.
    Cc(Cc),
    /// Runs the first branch whose condition is true.
    Choose(Choose),
    /// Runs branches side by side.
    Parallel(Parallel),
    /// Ends the instance.
    Finish(Finish),
}

/// What every kind of step has.
pub struct Head {
    pub id: At<StepId>,
    pub name: Option<String>,
    pub skip_when: Option<At<Source>>,
}

/// Declares the kinds of step, each with the keys of a `Head`.
macro_rules! steps {
    ($($name:ident { $($fields:tt)* })*) => {
        $(record! {
            #[derive(JsonSchema)]
            #[schemars(deny_unknown_fields)]
            pub struct $name {
                /// Unique in the flow.
                pub id: At<StepId>,
                /// What people see in place of the ID.
                pub name: Option<String>,
                /// The step is skipped if this is true.
                pub skip_when: Option<At<Source>>,
                $($fields)*
            }
        }

        impl $name {
            fn head(&self) -> Head {
                Head { id: self.id.clone(), name: self.name.clone().filter(|name| !name.is_empty()), skip_when: self.skip_when.clone() }
            }
        })*
    };
}

steps! {
    Human {
        /// Who is asked, in this order.
        pub by: At<Vec<At<People>>>,
        /// Who is never asked here.
        pub exclude: Option<Vec<At<People>>>,
        /// How answers are counted. Default: all. A step that names a role must state it.
        pub rule: Option<At<Rule>>,
        /// Sets a pool's task aside for one candidate.
        pub reserve: Option<At<Reserve>>,
        /// What follows if the step fails. Default: finish.
        pub on_reject: Option<At<OnReject>>,
        /// If the initiator is among the approvers. Default: exclude.
        pub if_initiator: Option<At<IfInitiator>>,
        /// If too few people are found. Default: suspend.
        pub if_empty: Option<At<IfEmpty>>,
        /// If someone has approved in an earlier step. Default: ask.
        pub if_repeated: Option<At<IfRepeated>>,
        /// Fields that its people may change.
        pub editable: Names,
        /// Fields that its people do not see.
        pub hidden: Names,
        /// Fields that must be filled in before a yes or COMPLETE.
        pub requires: Names,
        /// The time from dispatch until a task is overdue.
        pub due: Option<Span>,
        /// The time between reminders.
        pub remind: Option<Span>,
        /// What happens when a task is overdue.
        pub on_timeout: Option<At<OnTimeout>>,
        /// Whether completed work may be undone and done again.
        pub repeatable: Option<At<bool>>,
    }
    Service {
        /// Tells the other system what to do, such as `erp.book`.
        pub r#type: At<String>,
        /// The variables that it may set when it completes.
        pub sets: Option<IndexMap<String, Declaration>>,
        /// Whether it may be undone and done again once it has begun.
        pub repeatable: Option<bool>,
    }
    Compute {
        /// Variables and their expressions. A later one may read an earlier one.
        pub set: IndexMap<String, At<Source>>,
    }
    Cc {
        pub to: At<Vec<At<People>>>,
        /// Fields that they do not see.
        pub hidden: Names,
    }
    Choose {
        pub branches: At<Vec<Branch>>,
        /// The steps that run if no condition is true. May be `[]`.
        pub otherwise: Vec<Step>,
    }
    Parallel {
        pub branches: At<Vec<Branch>>,
    }
    Finish {
        pub r#as: Ending,
    }
}

record! {
    #[derive(JsonSchema)]
    #[schemars(deny_unknown_fields)]
    pub struct Branch {
        /// Unique in its block.
        pub id: At<StepId>,
        /// The branch runs if this is true. Required in `choose`.
        pub when: Option<At<Source>>,
        pub steps: Vec<Step>,
    }
}

keywords! {
    pub enum Ending {
        Approved,
        Rejected,
    }
}

/// The text of an expression.
#[derive(Clone)]
pub struct Source(pub String);

impl File {
    pub fn declared_form(&self) -> Result<Form, Problem> {
        Form::declare(self.form.as_ref(), self.extra_fields == Some(ExtraFields::Keep))
    }
}

impl Step {
    pub fn hidden(&self) -> &Names {
        match self {
            Self::Approve(step) | Self::Work(step) => &step.hidden,
            Self::Cc(step) => &step.hidden,
            Self::Service(_) | Self::Compute(_) | Self::Choose(_) | Self::Parallel(_) | Self::Finish(_) => &None,
        }
    }

    pub fn head(&self) -> Head {
        match self {
            Self::Approve(step) | Self::Work(step) => step.head(),
            Self::Service(step) => step.head(),
            Self::Compute(step) => step.head(),
            Self::Cc(step) => step.head(),
            Self::Choose(step) => step.head(),
            Self::Parallel(step) => step.head(),
            Self::Finish(step) => step.head(),
        }
    }
}

impl Read for Step {
    fn read(node: &Node) -> Result<Self, Problem> {
        let (kind, body) = match node.entries() {
            Ok([(kind, body)]) => (kind, body),
            Ok([(kind, _), (key, _), ..]) if Self::VARIANTS.contains(&&*kind.value) => {
                let help = format!("indent it under `{}`, or begin a new step with `- `", kind.value);
                return Err(key.place.problem(format!("`{}` stands beside `{}`", key.value, kind.value)).help(help));
            }
            _ => return Err(node.expected("a step, such as `approve: {id: …, by: […]}`")),
        };
        Ok(match &*kind.value {
            "approve" => Self::Approve(Human::read(body)?.into()),
            "work" => Self::Work(Human::read(body)?.into()),
            "service" => Self::Service(Read::read(body)?),
            "compute" => Self::Compute(Read::read(body)?),
            "cc" => Self::Cc(Read::read(body)?),
            "choose" => Self::Choose(Read::read(body)?),
            "parallel" => Self::Parallel(Read::read(body)?),
            "finish" => Self::Finish(Read::read(body)?),
            other => {
                let unknown = kind.place.problem(format!("`{other:.60}` is not a kind of step"));
                return Err(unknown.suggest(other, Self::VARIANTS.iter().copied()));
            }
        })
    }
}

impl Read for Source {
    fn read(node: &Node) -> Result<Self, Problem> {
        let source = node.scalar_as("an expression", |text| Some(Self(text.to_owned())));
        source.map_err(|problem| problem.help("put the expression in double quotes"))
    }
}

impl Read for Rule {
    fn read(node: &Node) -> Result<Self, Problem> {
        if let Content::Map(_) = node.content {
            let record = Record::new(node, &["at_least", "percent"])?;
            return match (record.get("at_least")?, record.get::<Option<Decimal>>("percent")?) {
                (Some(count), None) if count == 0 || (node.is_draft() && count > limits::SEATS) => {
                    Err(node.place.problem(format!("`at_least` is from 1 to the limit of {}", limits::SEATS)))
                }
                (Some(count), None) => Ok(Self::AtLeast(count)),
                (None, Some(share)) => {
                    // 0.6 almost surely means 60, and would let a single vote pass the step.
                    let is_likely_a_slip = node.is_draft() && share < Decimal::ONE;
                    if is_likely_a_slip || share <= Decimal::ZERO || share > Decimal::ONE_HUNDRED {
                        return Err(node.place.problem("`percent` is from 1 to 100"));
                    }
                    Ok(Self::Percent(share))
                }
                _ => Err(node.place.problem("give either `at_least` or `percent`")),
            };
        }
        match String::read(node)?.to_lowercase().as_str() {
            "all" => Ok(Self::All),
            "any" => Ok(Self::Any),
            "in_order" => Ok(Self::InOrder),
            "pool" => Ok(Self::Pool),
            other => Err(node
                .expected("a rule")
                .suggest(other, ["all", "any", "in_order", "pool", "{at_least: 2}", "{percent: 60}"])),
        }
    }
}

impl Read for IfEmpty {
    fn read(node: &Node) -> Result<Self, Problem> {
        match node.as_text().map(str::to_lowercase).as_deref() {
            None => Record::new(node, &["use"])?.get("use").map(Self::Use),
            Some("suspend") => Ok(Self::Suspend),
            Some("skip") => Ok(Self::Skip),
            Some(other) => Err(node.expected("what to do").suggest(other, ["suspend", "skip", "{use: […]}"])),
        }
    }
}

impl JsonSchema for Source {
    fn schema_name() -> Cow<'static, str> {
        "Expression".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "ZEN, over `form`, `variables`, `returned` and `initiator`.",
            "type": ["string", "number", "boolean"],
            "maxLength": limits::EXPRESSION_CHARS,
        })
    }
}
