//! The limits on all of a flow's expressions together, which every processor and gateway keeps in memory.

use crate::{
    expression::{Compiled, Pattern},
    limits,
};

#[derive(Default)]
pub(super) struct Load {
    terms: usize,
    patterns: usize,
    pattern_bytes: usize,
}

impl Load {
    pub fn add(&mut self, expression: &Compiled) -> Result<(), String> {
        self.terms += expression.terms;
        self.add_patterns(&expression.patterns)
    }

    pub fn add_patterns(&mut self, patterns: &[Pattern]) -> Result<(), String> {
        self.patterns += patterns.len();
        for pattern in patterns {
            // Weighing one means compiling it, which is slow.
            self.check()?;
            self.pattern_bytes += pattern.weigh()?;
        }
        self.check()
    }

    pub fn check(&self) -> Result<(), String> {
        if self.terms > limits::FLOW_TERMS {
            return Err(format!("the flow's expressions have more parts than the limit of {}", limits::FLOW_TERMS));
        }
        if self.patterns > limits::PATTERNS {
            return Err(format!("the flow has more patterns than the limit of {}", limits::PATTERNS));
        }
        if self.pattern_bytes > limits::PATTERN_BYTES {
            return Err(format!(
                "once compiled, the flow's patterns pass the limit of {} bytes; `\\w` stands for the letters of every script, and `[A-Za-z0-9_]` takes far less",
                limits::PATTERN_BYTES
            ));
        }
        Ok(())
    }
}
