//! A flow as a Mermaid flowchart.

use super::{
    Outline, StepOutline,
    outline::{fields, titled},
};

/// An arrow that has yet to reach its target.
struct Exit {
    from: String,
    label: Option<String>,
}

#[derive(Default)]
struct Chart {
    lines: Vec<String>,
    nodes: usize,
}

impl Outline<'_> {
    pub fn mermaid(&self) -> String {
        let mut chart = Chart::default();
        let (title, fields) = (titled("submit", self.flow, self.name), fields(self.form));
        let text: Vec<_> = [&title].into_iter().chain(&self.details).chain(&fields).map(String::as_str).collect();
        let start = chart.node(("(", ")"), &text, Vec::new());
        let exits = chart.sequence(&self.steps, vec![Exit { from: start, label: None }]);
        if !exits.is_empty() {
            chart.node(("([", "])"), &["approved"], exits);
        }
        chart.lines.iter().fold("flowchart TD\n".to_owned(), |text, line| text + "    " + line + "\n")
    }
}

impl Chart {
    fn sequence(&mut self, steps: &[StepOutline<'_>], entries: Vec<Exit>) -> Vec<Exit> {
        steps.iter().fold(entries, |entries, step| self.step(step, entries))
    }

    fn step(&mut self, step: &StepOutline<'_>, entries: Vec<Exit>) -> Vec<Exit> {
        let shape = match step.kind {
            "choose" => ("{", "}"),
            "parallel" => ("{{", "}}"),
            "service" | "compute" => ("[[", "]]"),
            "finish" => ("([", "])"),
            _ => ("[", "]"),
        };
        let skip = step.skip_when.map(|condition| format!("skipped if {condition}")).unwrap_or_default();
        let title = titled(step.kind, step.id, step.name);
        let text: Vec<_> =
            [&title, &step.summary, &skip].into_iter().chain(&step.details).map(String::as_str).collect();
        let node = self.node(shape, &text, entries);
        let exit = |label| vec![Exit { from: node.clone(), label }];
        let mut exits = Vec::new();
        for branch in &step.branches {
            let otherwise = (step.kind == "choose").then(|| "otherwise".to_owned());
            exits
                .extend(self.sequence(&branch.steps, exit(branch.when.map(|when| format!("if {when}")).or(otherwise))));
        }
        match step.kind {
            "parallel" => vec![Exit { from: self.node(shape, &[&format!("end of {}", step.id)], exits), label: None }],
            "choose" | "finish" => {
                exits.extend(step.skip_when.into_iter().flat_map(|_| exit(Some("skipped".to_owned()))));
                exits
            }
            _ => exit(None),
        }
    }

    /// Nodes are numbered because a step's ID could be a word of Mermaid's, such as `end`.
    fn node(&mut self, (open, close): (&str, &str), text: &[&str], entries: Vec<Exit>) -> String {
        let node = format!("n{}", self.nodes);
        self.nodes += 1;
        let text: Vec<_> = text.iter().filter(|line| !line.is_empty()).map(|line| escaped(line)).collect();
        self.lines.push(format!("{node}{open}\"{}\"{close}", text.join("<br>")));
        for Exit { from, label } in entries {
            let label = label.map(|label| format!("|\"{}\"|", escaped(&label))).unwrap_or_default();
            self.lines.push(format!("{from} -->{label} {node}"));
        }
        node
    }
}

/// Writes as a character code whatever Mermaid, Markdown or HTML could act on.
fn escaped(text: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || " .,()=?/'".contains(c);
    let coded = |c: char| if plain(c) { c.to_string() } else { format!("#{};", u32::from(c)) };
    // Even inside quotes, Mermaid takes "direction LR" for a statement, and `$$` in any spelling for mathematics.
    crate::document::inert(text)
        .chars()
        .map(coded)
        .collect::<String>()
        .replace("direction ", "direction#32;")
        .replace("#36;", "#36;#8288;")
}
