use std::{env, fs, path::Path};

use huiqian_domain::flow::{Flow, People, Rule, StepIx};

use crate::{assert_refused, flow};

const CLEAN: &str = "\
flow: 报销
form:
  金额: {type: decimal, required: true}
steps:
  - approve:
      id: 经理
      name: 😀
      by: [{manager: 1}, 007]
      rule: {at_least: 2}
      due: 2d
      on_timeout: escalate
      skip_when: form['金额'] < 0.1
";

fn with_steps(steps: &str) -> String {
    let form = "{amount: {type: decimal, required: true}, note: {type: text}, owner: {type: user}}";
    format!("flow: t\nform: {form}\nsteps: [{steps}]")
}

fn warnings(steps: &str) -> String {
    let checked = Flow::parse(&with_steps(steps)).unwrap_or_else(|problems| panic!("{problems}"));
    checked.warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_file_as_people_save_or_type_it_is_read_as_the_clean_one() {
    let json = "{\n\t\"flow\": \"\\u62a5\\u9500\",\n\t\"form\": {\"金额\":{\"type\":\"decimal\",\"required\":true}},
        \"steps\": [{\"approve\": {\"id\": \"经理\", \"name\": \"\\ud83d\\ude00\", \"by\": [{\"manager\": 1}, \"007\"],
        \"rule\": {\"at_least\": 2.0}, \"due\": \"2d\", \"on_timeout\": \"escalate\", \"remind\": null,
        \"skip_when\": \"form['金额'] < 0.1\"}}]}";
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  \n\n"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("# 费用报销\n---\n{CLEAN}...\n"),
        format!("{CLEAN}---\n"),
        CLEAN.replace(": 1}", ": \"1\"}").replace(": 2}", ": '2'}").replace("true", "\"true\""),
        CLEAN.replace("decimal", "Decimal").replace("escalate", "ESCALATE").replace("true", "Yes").replace("2d", "2D"),
        CLEAN.replace("2d", "2 days"),
        CLEAN.replace("skip_when: ", "skip_when: >\n        "),
        CLEAN.replace("due: 2d", "<<: {due: 2d, id: overridden}"),
        json.to_owned(),
    ];
    let clean = flow(CLEAN);
    assert_eq!(clean.steps[0].human().unwrap().by[1], People::User("007".into()));
    for variant in variants {
        assert_eq!(flow(&variant).outline().to_string(), clean.outline().to_string(), "{variant}");
    }
}

#[test]
fn a_percentage_is_held_exactly() {
    let flow = flow(&with_steps("approve: {id: a, by: ann, rule: {percent: 66.66666666666666666667}}"));
    assert_eq!(flow.steps[0].human().unwrap().rule, Rule::Percent("66.66666666666666666667".parse().unwrap()));
}

#[test]
fn steps_are_laid_out_in_reading_order_with_otherwise_last() {
    let flow = flow(&with_steps(
        "choose: {id: c, otherwise: [approve: {id: b, by: [bob]}],
                  branches: [{id: x, when: true, steps: [approve: {id: a, by: [ann]}]}]},
         approve: {id: z, by: [zed]}",
    ));
    assert_eq!(flow.steps.iter().map(|step| step.id.as_str()).collect::<Vec<_>>(), ["c", "a", "b", "z"]);
    assert_eq!(flow.root, [StepIx(0), StepIx(3)]);
    assert_eq!(flow.steps[0].span, StepIx(0)..StepIx(3));
    assert_eq!(flow.steps[0].branches()[1].id, "otherwise");
}

#[test]
fn an_error_gives_its_place_and_the_likely_fix() {
    let problems = Flow::parse(&CLEAN.replace("on_timeout", "on_timout")).unwrap_err();
    assert_eq!(problems.to_string(), "line 11, column 7: unknown key `on_timout` (did you mean `on_timeout`?)");
}

#[test]
fn mistakes_in_several_steps_are_reported_together() {
    let steps = "approve: {id: a, by: [ann], hidden: [nope]},\n  approve: {id: a, by: [bob]}";
    let lines: Vec<_> = Flow::parse(&with_steps(steps)).unwrap_err().0.iter().map(|problem| problem.line).collect();
    assert_eq!(lines, [3, 4]);
}

#[test]
fn a_summary_has_short_fields_and_shows_no_hidden_one_in_messages() {
    let with = |keys| {
        let steps = "[approve: {id: a, by: [ann], hidden: [pay]}]";
        Flow::parse(&format!(
            "{{flow: t, form: {{pay: {{type: decimal}}, team: {{type: users}}}}, steps: {steps}, {keys}}}"
        ))
    };
    assert_eq!(with("summary: pay").unwrap().flow.summary, ["pay"]);
    for (keys, words) in [
        ("summary: [pai]", "did you mean `pay`?"),
        ("summary: [team]", "does not fit on a line"),
        ("summary: [pay, pay]", "twice"),
        ("summary_in_messages: true", "needs a `summary`"),
        ("summary: [pay], summary_in_messages: true", "a step hides `pay`"),
    ] {
        let problems = with(keys).unwrap_err().to_string();
        assert!(problems.contains(words), "{keys}: {problems}");
    }
}

#[test]
fn each_mistake_in_a_step_is_named() {
    for (steps, words) in [
        ("", "at least one step"),
        ("aprove: {id: a}", "did you mean `approve`?"),
        ("{approve: , id: a}", "indent it under `approve`"),
        ("approve: {id: a}", "`by` is missing"),
        ("approve: {id: a, by: []}", "`by` names nobody"),
        ("approve: {id: a, by: 'ann, bob'}", "write it in brackets"),
        ("approve: {id: a, by: [ann], by: [bob]}", "`by` is given twice"),
        ("approve: {id: initiator, by: [ann]}", "reserved"),
        ("approve: {id: a, by: [initiator]}", "did you mean `{initiator: true}`?"),
        ("approve: {id: a, by: [{initiator: true}]}", "if_initiator: allow"),
        ("approve: {id: a, by: [{role: r}]}", "must state its `rule`"),
        ("approve: {id: a, by: [{role: r, manager: 1}]}", "two rules"),
        ("approve: {id: a, by: [{manager: 0}]}", "a level is from 1"),
        ("approve: {id: a, by: [{manager: 1, in: owner}]}", "`in` goes only with `role`"),
        ("approve: {id: a, by: [{field: amount}]}", "must be of type `user` or `users`"),
        ("approve: {id: a, by: [{manager: 1, of: ownr}]}", "did you mean `owner`?"),
        ("approve: {id: a, by: [ann], if_empty: {use: [{field: note}]}}", "must be of type"),
        ("approve: {id: a, by: [ann], rule: inorder}", "did you mean `in_order`?"),
        ("approve: {id: a, by: [ann], rule: {at_least: 0}}", "`at_least` is from 1"),
        ("approve: {id: a, by: [ann], rule: {at_least: 1.5}}", "a whole number"),
        ("approve: {id: a, by: [ann], rule: {percent: 0.6}}", "from 1 to 100"),
        ("approve: {id: a, by: [ann], reserve: priority}", "needs `rule: pool`"),
        ("approve: {id: a, by: [ann], on_timeout: approve}", "needs `due`"),
        ("approve: {id: a, by: [ann], due: 2}", "a duration such as"),
        ("approve: {id: a, by: [ann], editable: [form.amount]}", "did you mean `amount`?"),
        ("approve: {id: a, by: [ann], editable: [note], hidden: [note]}", "both `hidden` and `editable`"),
        ("approve: {id: a, by: [ann], repeatable: true}", "only `work` and `service`"),
        ("approve: {id: a, by: [ann], skip_when: form.amount}", "must be true or false"),
        ("approve: {id: a, by: [ann], skip_when: ! true}", "YAML reads `!` as a tag"),
        ("work: {id: a, by: [ann], rule: {percent: 50}}", "the rule of a `work` step"),
        ("work: {id: a, by: [ann], on_reject: continue}", "takes no `on_reject`"),
        ("work: {id: a, by: [ann], if_initiator: exclude}", "takes no `if_initiator`"),
        ("work: {id: a, by: [ann], if_repeated: skip}", "takes no `if_repeated`"),
        ("work: {id: a, by: [ann], due: 1d, on_timeout: approve}", "is `escalate`"),
        ("choose: {id: c, branches: [{id: x, when: true, steps: []}]}", "`otherwise` is missing"),
        ("choose: {id: c, branches: [{id: x, steps: []}], otherwise: []}", "needs `when`"),
        ("parallel: {id: p, branches: []}", "at least one branch"),
        ("parallel: {id: p, branches: [{id: x, steps: []}, {id: x, steps: []}]}", "another branch `x`"),
        ("parallel: {id: p, branches: [{id: x, steps: [finish: {id: f, as: approved}]}]}", "inside `parallel`"),
        ("compute: {id: a, set: {v: 1}}, compute: {id: b, set: {v: 'true'}}", "in an earlier step"),
        ("compute: {id: a, set: {total: 1, b: variables.totl}}", "did you mean `total`?"),
        ("compute: {id: a, set: {v: 1}}, cc: {id: b, to: [{variable: v}]}", "not users' IDs"),
    ] {
        assert_refused(&with_steps(steps), words);
    }
}

#[test]
fn nothing_in_a_file_is_dropped_in_silence() {
    assert_refused("", "the file is empty");
    assert_refused(&CLEAN.replace("flow: ", "flow:\u{a0}"), "no-break space");
    assert_refused(&format!("{CLEAN}---\n{CLEAN}"), "a second document");
    assert_refused(&format!("{CLEAN}\0  - approve: {{id: b, by: [bob]}}"), "line 13, column 1: a NUL");
    assert_refused(&format!("{CLEAN}starters: []"), "`starters` names nobody");
    assert_refused(&format!("{CLEAN}starters: [{{manager: 1}}]"), "users' IDs and roles");
    assert_refused(&CLEAN.replace("form['金额'] < 0.1", "some([1], # > 0)"), "start of a comment");
    assert_refused(&CLEAN.replace("form['金额'] < 0.1", "form['金额'] > 1 ? true : false"), "double quotes");
    assert_refused(&CLEAN.replace("      due: 2d", "      due：2d"), "full-width");
    assert_refused(&CLEAN.replace("by: [{manager: 1}, 007]", "by: [ann，bob]"), "full-width");
}

#[test]
fn publishing_warns_of_what_may_go_wrong() {
    let a = "approve: {id: a, by: [ann]}";
    let read = "compute: {id: r, set: {n: len(form.note)}}";
    let choose = |when: &str, then: &str, otherwise: &str| {
        format!("choose: {{id: c, branches: [{{id: x, when: {when}, steps: [{then}]}}], otherwise: [{otherwise}]}}")
    };
    for (steps, words) in [
        ("cc: {id: a, to: [ann]}".to_owned(), "nobody approves"),
        ("approve: {id: a, by: [ann], skip_when: form.amount < 5}".to_owned(), "nobody approves"),
        ("approve: {id: a, by: [ann], if_empty: skip}".to_owned(), "nobody approves"),
        ("approve: {id: a, by: [ann], due: 1d, on_timeout: approve}".to_owned(), "nobody approves"),
        (choose("true", a, ""), "nobody approves"),
        (choose("true", "finish: {id: f, as: approved}", a), "nobody approves"),
        (format!("{a}, {read}"), "`form.note` can be absent"),
        (format!("{a}, {}", choose("form.note == null", read, "")), "`form.note` can be absent"),
        (format!("{a}, {}, {read}", choose("form.note != null", "", "")), "`form.note` can be absent"),
        (format!("{a}, {}", choose("variables.grade > 1", "", "")), "no step sets the variable `grade`"),
        (format!("{a}, finish: {{id: f, as: approved}}, cc: {{id: b, to: [bob]}}"), "comes after a `finish`"),
        ("approve: {id: a, by: [ann], rule: {at_least: 2}}".to_owned(), "needs 2 approvers but names 1"),
        ("approve: {id: a, by: [ann], requires: [note]}".to_owned(), "cannot fill it in"),
    ] {
        assert!(warnings(&steps).contains(words), "{steps}: {}", warnings(&steps));
    }
    for steps in [
        choose("true", a, "finish: {id: f, as: rejected}"),
        format!("{a}, {}", choose("form.amount > 1 and form.note != null", read, "")),
        format!("{a}, {}", choose("form.note == null or form.amount > 1", "", read)),
        format!("approve: {{id: a, by: [ann], editable: [note], requires: [note]}}, {read}"),
    ] {
        assert_eq!(warnings(&steps), "", "{steps}");
    }
}

#[test]
fn an_admin_may_pass_the_variables_that_steps_set_or_read() {
    let flow = flow(&with_steps(
        "service: {id: s, type: x, sets: {voucher: {type: text, required: true}}},
         compute: {id: c, set: {tax: form.amount * variables.rate}}",
    ));
    assert_eq!(
        flow.variables.read_some(r#"{"tax": "1.50", "rate": [1]}"#).unwrap().text(),
        r#"{"rate":[1],"tax":1.50}"#
    );
    assert!(flow.variables.read_some(r#"{"tax": "much"}"#).is_err());
    assert!(flow.variables.read_some(r#"{"other": 1}"#).is_err());
}

#[test]
fn each_limit_is_allowed_and_one_more_is_refused() {
    let listed = |count, item: &dyn Fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    let steps = |count| listed(count, &|n| format!("cc: {{id: s{n}, to: [ann]}}"));
    let nested = |levels: usize| {
        (1..levels)
            .fold(steps(1), |inner, n| format!("parallel: {{id: p{n}, branches: [{{id: b, steps: [{inner}]}}]}}"))
    };
    let branches =
        |count| format!("parallel: {{id: p, branches: [{}]}}", listed(count, &|n| format!("{{id: {n}, steps: []}}")));
    let people = |count| format!("approve: {{id: a, by: [{}]}}", listed(count, &|n| format!("u{n}")));
    let variables = |count| format!("compute: {{id: a, set: {{{}}}}}", listed(count, &|n| format!("v{n}: 1")));
    let patterns = |count| listed(count, &|n| format!("compute: {{id: s{n}, set: {{v: \"matches('', 'a')\"}}}}"));
    let fields = |count| {
        format!("service: {{id: s, type: t, sets: {{{}}}}}", listed(count, &|n| format!("f{n}: {{type: text}}")))
    };
    let id = |bytes| format!("cc: {{id: {}, to: [ann]}}", "x".repeat(bytes));
    let expression = |chars: usize| format!("compute: {{id: a, set: {{v: \"'{}'\"}}}}", "字".repeat(chars - 2));
    let limits: [(usize, &dyn Fn(usize) -> String); 9] = [
        (500, &steps),
        (16, &nested),
        (1000, &branches),
        (1000, &people),
        (1000, &variables),
        (1000, &fields),
        (100, &patterns),
        (128, &id),
        (2000, &expression),
    ];
    for (limit, steps) in limits {
        flow(&with_steps(&steps(limit)));
        assert_refused(&with_steps(&steps(limit + 1)), &limit.to_string());
    }
    let padded = |bytes: usize| format!("{CLEAN}#{}", "x".repeat(bytes - CLEAN.len() - 1));
    flow(&padded(1 << 20));
    assert_refused(&padded((1 << 20) + 1), "the limit is 1048576");
    assert_refused(&with_steps(&nested(25)), "limit of 16 levels");
    assert_refused(&with_steps(&nested(40)), "limit");
    assert_refused(&"[".repeat(500_000), "limit");
}

#[test]
fn aliases_cannot_multiply_a_small_file() {
    let bomb: String = (1..40).map(|n| format!("k{n}: &a{n} [*a{m}, *a{m}, *a{m}]\n", m = n - 1)).collect();
    assert_refused(&format!("k0: &a0 [x]\n{bomb}"), "aliases repeat more than the limit");
    let tower: String = (1..1000).map(|n| format!("k{n}: &a{n} [*a{}]\n", n - 1)).collect();
    assert_refused(&format!("k0: &a0 [x]\n{tower}"), "nested deeper than the limit");
    assert_refused("steps: &me [*me]", "an alias inside its own anchor");
}

#[test]
fn the_json_schema_is_that_of_the_reader() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas/flow.schema.json");
    let generated = format!("{:#}\n", Flow::schema());
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == generated, "run this test with UPDATE_GENERATED=1");
}

#[test]
fn branches_that_would_race_for_a_variable_are_refused() {
    let rate = "service: {id: rate, type: risk, sets: {risk: {type: text}}}";
    let block = |left: &str, right: &str| {
        format!("parallel: {{id: p, branches: [{{id: left, steps: [{left}]}}, {{id: right, steps: [{right}]}}]}}")
    };
    let board = "approve: {id: board, by: [max], skip_when: \"(variables.risk ?? 'low') == 'low'\"}";
    let racers = [
        board,
        "approve: {id: owner, by: [{variable: risk}]}",
        "compute: {id: copy, set: {copy: \"variables.risk ?? ''\"}}",
        "choose: {id: c, branches: [{id: b, when: variables.risk != null, steps: []}], otherwise: []}",
    ];
    for racer in racers {
        assert_refused(&with_steps(&block(rate, racer)), "branch `left` sets `risk`");
        assert_refused(&with_steps(&block(racer, rate)), "branch `right` sets `risk`");
    }
    assert_refused(&with_steps(&block(rate, &rate.replace("id: rate", "id: again"))), "a variable of its own");

    flow(&with_steps(&block(&format!("{rate}, {board}"), "approve: {id: a, by: [ann]}")));
    flow(&with_steps(&format!("{}, {board}", block(rate, "approve: {id: a, by: [ann]}"))));
}

#[test]
fn all_of_a_flows_expressions_and_patterns_are_bounded_together() {
    let steps = |count, expression: &str| {
        let steps: Vec<_> = (0..count).map(|n| format!("compute: {{id: s{n}, set: {{v: '{expression}'}}}}")).collect();
        with_steps(&steps.join(", "))
    };
    let long_list = format!("[{}]", ["1"; 999].join(","));
    flow(&steps(100, &long_list));
    assert_refused(&steps(101, &long_list), "more parts than the limit of 100000");

    let search = r#"matches("", "\w{20}x0")"#;
    flow(&steps(2, search));
    assert_refused(&steps(100, search), "patterns pass the limit of 8388608 bytes");
    assert_refused(&steps(1, r#"matches("", "\w{200}")"#), "size limit");
}
