//! A mistake gives the file, the line and the nearest valid name.

use super::*;

/// The line is that of the edit, or else the first that has `at`.
#[track_caller]
fn check(from: &str, to: &str, at: Option<&str>, cause: &str) {
    let text = edited(from, to);
    let offset = at.map_or(GUARD.find(from), |at| text.find(at)).unwrap();
    let expected = format!("guard.toml:{}: ", text[..offset].matches('\n').count() + 1);
    for text in [text.replace('\n', "\r\n"), text] {
        let error = read(text).unwrap_err().to_string();
        assert!(
            error.starts_with(&expected) && error.contains(cause),
            "{expected}{cause}\n{error}"
        );
    }
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    for (from, to, kind, nearest) in [
        ("root = \"live\"", "root = \"Live\"", "task", "live"),
        ("\"post\"]", "\"pots\"]", "value to watch", "post"),
        ("[\"sees a thief\", {", "[\"sees thief\", {", "condition", "sees a thief"),
        ("not tired", "not tierd", "condition", "tired"),
        ("not tired", "Not tired", "condition", "not tired"),
        ("next post", "nextpost", "argument", "next post"),
        ("task = \"walk\"", "task = \"wlak\"", "task", "walk"),
        ("\"arrest\"]", "\"arest\"]", "task", "arrest"),
        ("[\"sit\"]", "[\"walk\"]", "task", "play"),
        ("[\"sit\"]", "[\"sti\"]", "task", "sit"),
        ("\"fatigue\"", "\"fatige\"", "score", "fatigue"),
        ("\"utility\"", "\"utilty\"", "selector", "utility"),
        ("\"grab\"", "\"grap\"", "operator", "grab"),
        ("\"arrive\"", "\"arrival\"", "effect", "arrive"),
        ("\"games\"", "\"game\"", "domain", "games"),
        ("\"sweeping\"", "\"sweping\"", "domain", "sweeping"),
        ("root = \"play\"", "root = \"paly\"", "task", "play"),
        ("hobby = {", "hoby = {", "slot", "hobby"),
        ("[primitive.walk]", "[primitives.walk]", "key", "primitive"),
        ("subtasks = [\"spare", "subtask = [\"spare", "key", "subtasks"),
        ("{ expected", "{ expect", "key", "expected"),
    ] {
        check(from, to, None, &format!("unknown {kind} `"));
        check(from, to, None, &format!("; the nearest is `{nearest}`"));
    }
}

#[test]
fn a_value_of_the_wrong_form_says_what_is_wanted() {
    check("next post", "next\u{a0}post", None, "`next\\u{a0}post`; the nearest is `next post`");
    check("weight = 3", "weight = -3", None, "a whole number from 0 to 4294967295");
    check("score = 2", "score = 0.5", None, "a name or a whole number");
    check("\"grab\"", "7", None, "`operator` takes a name in quotes");
    check("pause = true", "pause = false", None, "`{ pause = true }`");
    check("\"grab\"", "“grab”", None, "U+201C");
    check("\"grab\"", "grab", None, "invalid TOML in `operator = grab`");
    check("[primitive.arrest]", "[primitive.walk]", None, "duplicate key");
    check("operator = \"grab\"", "", Some("[primitive.arrest"), "needs `operator = ");
    check("root = \"live\"", "", Some("# A"), "needs `root = ");
    check("version = 1", "root = \"play\"", None, "each plug names one");
}

#[test]
fn what_the_builder_refuses_gets_its_line() {
    check(
        "name = \"never\"",
        "name = \"chase\"",
        Some("[[compound.live.method]]\nname = \"chase\"\ns"),
        "two methods",
    );
    check("score = 2, ", "", None, "has no score");
    check("weight = 3", "score = 3", None, "`select = \"utility\"`");
    check("name = \"never\"", "weight = 1\nname = \"never\"", None, "`select = \"random\"`");
    check("[primitive.arrest]", "[primitive.idle]", None, "two tasks are named `idle`");
    check("[plug]", "[compound.empty]\n[plug]", None, "`empty` has no method");
    let endless = "[compound.loop]\nmethod = { name = 'again', subtasks = 'loop' }\n[plug]";
    check("[plug]", endless, None, "`loop` can never bottom out");
    check(
        "\"sweeping\", root",
        "\"games\", root = \"play\" }\n\"hobby/x\" = { domain = \"games\", root = \"play\" }\n#",
        Some("\"hobby/x"),
        "unknown slot `hobby/x`",
    );
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let error = read(b"root = 'a'\n# caf\xe9").unwrap_err();
    assert_eq!(error.to_string(), "guard.toml:2: it is not in UTF-8; save it in that encoding");
    let error = DomainFile::open("no such file.toml").unwrap_err().to_string();
    assert!(error.starts_with("no such file.toml: cannot read it: "), "{error}");
}
