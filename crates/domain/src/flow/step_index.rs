//! Where a step is in its flow, and which of its groups is meant if it has `per`.
//!
//! Such a step has a visit of its own, and one more for each group. So seats, votes, pools and hand-overs work in a
//! group just as they do in any other step.

use std::cmp::Ordering;

use minicbor::{Decode, Encode};
use serde::Serialize;

/// The low half is a place in [`Flow::steps`](super::Flow::steps). Stored instances hold these, so the layout of a flow
/// file may never change. The high half is the number of a group, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Encode, Decode)]
#[cbor(transparent)]
pub struct StepIx(pub u32);

impl StepIx {
    /// The step itself, even if this is one of its groups.
    #[must_use]
    pub fn whole(self) -> Self {
        Self(self.0 & 0xffff)
    }

    #[must_use]
    pub fn group(self, number: u16) -> Self {
        Self(self.whole().0 | u32::from(number) << 16)
    }

    /// The same group, if this is one, of the step at another place.
    #[must_use]
    pub fn moved_to(self, place: Self) -> Self {
        Self(self.0 & !0xffff | place.whole().0)
    }

    pub fn is_group(self) -> bool {
        self != self.whole()
    }
}

/// In reading order, with a step's groups right after it.
impl Ord for StepIx {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.rotate_left(16).cmp(&other.0.rotate_left(16))
    }
}

impl PartialOrd for StepIx {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
