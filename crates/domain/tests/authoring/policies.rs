//! What publishing says of a policy that is wrongly written.

use huiqian_domain::flow::Flow;

use crate::assert_refused;

const FORM: &str = "{amount: {type: decimal, required: true}, note: {type: text},
    lines: {type: table, columns: {dept: {type: department, required: true}, cost: {type: decimal}, who: {type: user}}}}";
const TABLES: &str = "{rates: {key: currency, columns: {usd: {type: decimal, required: true}}}}";

fn with_step(keys: &str) -> String {
    format!(
        "flow: t\ntables: {TABLES}\nform: {FORM}\nsteps: [approve: {{id: first, by: [ann]}}, approve: {{id: a, {keys}}}]"
    )
}

fn with_form(fields: &str, top: &str) -> String {
    format!("flow: t\ntables: {TABLES}\nform: {{{fields}}}\n{top}\nsteps: [approve: {{id: a, by: [ann]}}]")
}

#[test]
fn a_deadline_may_not_give_a_hidden_date_away() {
    let flow = |at: &str, hidden: &str| {
        let step = format!("approve: {{id: a, by: [ann], hidden: [{hidden}], due: {{at: {at}}}}}");
        let form = "{day: {type: date, required: true}, note: {type: text}}";
        format!("flow: t\nform: {form}\nsteps: [compute: {{id: c, set: {{copy: form.day}}}}, {step}]")
    };
    for at in ["form.day", "variables.copy"] {
        assert_refused(&flow(at, "day"), "the deadline would show it");
        assert!(Flow::parse(&flow(at, "note")).is_ok());
    }
}

#[test]
fn a_wrong_step_is_refused_with_the_likely_fix() {
    for (keys, words) in [
        ("by: [{manager: first}]", "needs `where`"),
        ("by: [{manager: all}]", "`{managers: all}`"),
        ("by: [{manager: 1, until: 'true'}]", "`until` goes only with `managers`"),
        ("by: [{managers: all, until: approver.attributes.limit > 1}], rule: any", "use `rule: in_order`"),
        ("by: [{managers: all, until: form.amount}]", "must be true or false"),
        ("by: [{managers: all, until: approver.atributes.limit > 1}]", "did you mean `attributes`"),
        ("by: [ann], skip_when: approver.id == 'ann'", "only in `where`, `until` and `weight`"),
        ("by: [ann], skip_when: group.key == 'x'", "only in a step that has `per`"),
        ("by: [{manager: 1, of: group}]", "only in a step that has `per`"),
        ("by: [{manager: 1, of: lines.dpt}]", "did you mean `dept`"),
        ("by: [{field: lines.dept}]", "must be of type `user` or `users`"),
        ("by: [ann], per: form.lines.dpt", "did you mean `lines.dept`"),
        ("by: [ann], per: lines.cost", "cannot be grouped"),
        ("by: [ann], per: lines.who", "make it required"),
        ("by: [ann], apart_from: [frist]", "did you mean `first`"),
        ("by: [ann], apart_from: [a]", "apart from itself"),
        ("by: [ann], forbid: [delgate]", "did you mean `delegate`"),
        ("by: [ann], forbid: [approve]", "stranded"),
        ("by: [ann], forbid: [jump]", "not an action on a task"),
        ("by: [ann], weight: 2", "needs `at_least` or `percent`"),
        ("by: [ann], weight: form.note, rule: {percent: 51}", "must be a number"),
        ("by: [ann], veto: [bob], rule: pool", "takes no `veto`"),
        ("by: [ann], due: {at: form.amount}", "must be a date"),
        ("by: [ann], due: {at: request.submitted_at}, on_timeout: approve", "would approve the step at once"),
        ("by: [ann], skip_when: \"tables.rate['EUR'].usd > 1\"", "did you mean `rates`"),
        ("by: [ann], skip_when: \"tables.rates['EUR'].eur > 1\"", "no column `eur`"),
        ("by: [ann], skip_when: \"tables.rates['EUR'] != null\"", "`tables.rates[KEY].currency != null`"),
        ("by: [ann], skip_when: \"tables.rates[form.lines].usd > 1\"", "needs text"),
    ] {
        assert_refused(&with_step(keys), words);
    }
}

#[test]
fn a_wrong_form_is_refused_with_the_likely_fix() {
    let rows = |column: &str| format!("t: {{type: table, columns: {{n: {{type: integer}}, c: {column}}}}}");
    for (fields, top, words) in [
        ("a: {type: decimal, min: 5, max: 1}", "", "`min` is above `max`"),
        ("a: {type: date, min: 01/02/2027}", "", "a value of type `date`"),
        ("a: {type: boolean, max: 1}", "", "has no `min` or `max`"),
        ("a: {type: decimal, pattern: x}", "", "only text has a `pattern`"),
        ("a: {type: text, pattern: 'a)|(b'}", "", "unopened group"),
        ("a: {type: text, one_of: [x], default: y}", "", "not one of its choices"),
        ("a: {type: integer, min: 2, default: 1}", "", "the default must be at least 2"),
        ("a: {type: text, minor: lowered}", "", "only a number"),
        ("a: {type: text, computed: 1 + 1}", "", "must be text"),
        ("a: {type: decimal, computed: form.b}, b: {type: decimal, computed: form.a}", "", "from itself"),
        ("a: {type: text, show_when: form.a != null}", "", "from itself"),
        ("a: {type: decimal, computed: variables.x}", "", "only in steps"),
        ("a: {type: text, one_of: {table: rate}}", "", "did you mean `rates`"),
        ("a: {type: text, flow: order}", "", "only a `request`"),
        (&rows("{type: integer, computed: n * 2}"), "", "did you mean `row.n`"),
        (&rows("{type: integer, computed: len(form.t)}"), "", "as `row.NAME`"),
        (&rows("{type: text, visible_to: [ann]}"), "", "only a whole field"),
        (&rows("{type: request}"), "", "none in a table"),
        ("a: {type: decimal}", "checks: [{that: form.a != null, field: b, message: No.}]", "no field `b`"),
        ("a: {type: decimal}", "checks: [{that: form.a != null}]", "`message` is missing"),
        ("a: {type: decimal}", "expires: {on: form.a}", "unknown key `on`"),
        (
            "a: {type: text, visible_to: [ann]}, b: {type: text, default: {from: form.a}}",
            "title: form.b",
            "would show it",
        ),
        ("a: {type: date, required: true, visible_to: [ann]}", "expires: {at: form.a}", "the deadline would show it"),
        ("a: {type: text, visible_to: [ann]}", "summary: [a]\nsummary_in_messages: true", "would show it"),
    ] {
        assert_refused(&with_form(fields, top), words);
    }
}

#[test]
fn a_rule_that_an_empty_field_would_break_gets_a_warning() {
    let warnings = |fields: &str, top: &str| Flow::parse(&with_form(fields, top)).unwrap().warnings.len();
    let optional = "a: {type: decimal}, b: {type: decimal, computed: form.a * 2";
    assert_eq!(warnings(&format!("{optional}}}"), ""), 1);
    assert_eq!(warnings(&format!("{optional}, show_when: form.a != null}}"), ""), 0);
    assert_eq!(warnings("a: {type: decimal}", "checks: [{that: form.a > 1, message: No.}]"), 1);
    assert_eq!(warnings("a: {type: decimal, default: 2}", "checks: [{that: form.a > 1, message: No.}]"), 0);
}

#[test]
fn each_recipe_is_short_has_no_warning_and_stands_in_the_manual_as_it_is() {
    let manual = include_str!("../../../../docs/recipes.md");
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    for name in ["recipes/limits", "recipes/order", "recipes/holiday", "recipes/board", "flows/access", "flows/invoice"]
    {
        let source = std::fs::read_to_string(format!("{examples}/{name}.yaml")).unwrap();
        assert!(source.lines().count() <= 40, "{name}");
        assert_eq!(Flow::parse(&source).unwrap().warnings, [], "{name}");
        assert!(manual.contains(source.split_once('\n').unwrap().1), "{name}");
    }
}
