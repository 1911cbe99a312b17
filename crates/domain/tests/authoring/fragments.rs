//! Shared steps.

use huiqian_domain::flow::{Checked, Flow, Fragment, Fragments, Problem, Problems};

const REVIEW: &str =
    "fragment: review\nsteps:\n  - approve:\n      id: finance\n      by: [bob]\n      skip_when: form.amount < 5\n";

fn parse(amount: &str, steps: &str, fragment: &str) -> Result<Checked, Problems> {
    let text = format!("flow: f\nform: {{amount: {amount}}}\nsteps: {steps}\n");
    Flow::parse_with(&text, &mut |name| (name == "review").then(|| fragment.into()))
}

fn place(problem: &Problem) -> (Option<&str>, usize) {
    (problem.fragment.as_deref(), problem.line)
}

#[test]
fn an_included_step_is_the_step_that_could_have_been_written() {
    let steps =
        |step: &str| format!("[choose: {{id: c, branches: [{{id: b, when: true, steps: []}}], otherwise: [{step}]}}]");
    let built = |step| format!("{:?}", parse("{type: decimal}", &steps(step), REVIEW).unwrap().flow.steps);
    assert_eq!(built("include: review"), built("approve: {id: finance, by: [bob], skip_when: form.amount < 5}"));
}

#[test]
fn errors_and_warnings_point_at_the_line_of_the_file_that_they_are_in() {
    let steps = "[include: review, approve: {id: finance, by: [ann]}]";
    let Problems(errors) = parse("{type: boolean, required: true}", steps, REVIEW).unwrap_err();
    assert_eq!(errors.iter().map(place).collect::<Vec<_>>(), [(None, 3), (Some("review"), 6)], "{errors:?}");

    let warnings = parse("{type: decimal}", "[approve: {id: a, by: [ann]}, include: review]", REVIEW).unwrap().warnings;
    assert_eq!(warnings.iter().map(place).collect::<Vec<_>>(), [(Some("review"), 6)]);

    let broken = parse("{type: decimal}", "[include: review]", "fragment: review\nstep: []").unwrap_err();
    assert_eq!(place(&broken.0[0]), (Some("review"), 2));
}

#[test]
fn an_include_that_cannot_be_written_out_says_why() {
    for (steps, fragment, words) in [
        ("[include: nothing]", REVIEW, "there is no fragment `nothing`"),
        ("[include: ../review]", REVIEW, "a fragment's name"),
        ("[include: review, include: review]", REVIEW, "included twice"),
        ("[{include: review, skip_when: true}]", REVIEW, "nothing beside it"),
        ("[include: review]", "{fragment: review, steps: [include: review]}", "cannot include another"),
        ("[include: review]", "{fragment: review, steps: []}", "at least one step"),
        ("[include: review]", "{fragment: other, steps: []}", "has the fragment `other`"),
    ] {
        let problems = parse("{type: decimal}", steps, fragment).unwrap_err().to_string();
        assert!(problems.contains(words), "expected `{words}` in: {problems}");
    }
}

#[test]
fn the_expansion_is_bounded() {
    let includes: Vec<_> = (0..21).map(|number| format!("include: f{number}")).collect();
    let mut find = |name: &str| Some(format!("{{fragment: {name}, steps: [cc: {{id: {name}, to: [ann]}}]}}").into());
    let many = Flow::parse_with(&format!("{{flow: f, steps: [{}]}}", includes.join(", ")), &mut find);
    assert!(many.unwrap_err().to_string().contains("more fragments than the limit of 20"));

    let repeats = format!("{{fragment: f, steps: [&a {{cc: {{id: a, to: [ann]}}}}{}]}}", ", *a".repeat(3_000));
    assert!(Fragment::parse(&repeats).unwrap_err().message.contains("limit of 256 KiB"));

    let nested = |step: &str| {
        (0..16).fold(step.to_owned(), |inner, n| {
            format!("parallel: {{id: p{n}, branches: [{{id: b, steps: [{inner}]}}]}}")
        })
    };
    let deep = format!("{{fragment: review, steps: [{}]}}", nested("cc: {id: a, to: [ann]}"));
    let both = parse("{type: decimal}", &format!("[{}]", nested("include: review")), &deep);
    assert!(both.unwrap_err().to_string().contains("deeper than the limit of 16"));
}

#[test]
fn a_stored_flow_loads_from_its_own_copies_and_from_nothing_else() {
    let source = "{flow: f, form: {amount: {type: decimal}}, steps: [include: review]}";
    let copies = Fragments::from([("review".to_owned(), REVIEW.into())]);
    assert!(Flow::load_with(source, &copies).unwrap().find("finance").is_some());
    assert!(Flow::load(source).is_err());
}
