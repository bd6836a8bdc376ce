//! Small crates that show what the check accepts and what it refuses.

use crate::modules::Modules;
use crate::rules::faults;

#[track_caller]
fn check(root: &str, stack: &[&str], expected: &[&str]) {
    let modules = Modules::read(&|_| Some(root.to_owned()));
    let found: Vec<_> = faults(&modules, stack).into_iter().map(|it| it.message).collect();
    assert_eq!(found, expected);
}

#[test]
fn a_stack_passes_whatever_its_docs_and_tests_name() {
    let root = "pub use high::High;
        #[cfg(test)] mod tests {}
        mod high { pub struct High(crate::low::Low); }
        mod low {
            /// See [`High`](crate::High).
            pub(in crate::low) struct Low;
            fn count() { #[cfg(test)] crate::tests::count(); }
            #[cfg(test)] mod tests { use crate::High; }
        }";
    check(root, &["low", "high"], &[]);
}

#[test]
fn a_cycle_is_found_however_its_import_is_written() {
    for (root, code, path) in [
        ("", "use crate::a::A;", "crate::a::A"),
        ("", "use super::{a::{self as first}};", "super::a::self"),
        ("", "fn f() { use crate::{a::A}; }", "crate::a::A"),
        ("", "fn f() { println!(\"{:?}\", super::a::A::new::<u8>()); }", "super::a::A::new"),
        ("", "crate::shout!();", "crate::shout"),
        ("pub use a::A;", "use crate::A;", "crate::A"),
        ("use self::a::A as Other;", "struct C(crate::Other);", "crate::Other"),
        ("pub use a::*;", "use crate::A;", "crate::A"),
        ("mod all { pub use crate::a::A; }", "use crate::all::A;", "crate::all::A"),
    ] {
        let a =
            "mod a { pub struct A(crate::b::B); #[macro_export] macro_rules! shout { () => {} } }";
        let cycle = format!("cycle: `a` imports `crate::b::B`, and `b` imports `{path}`");
        check(&format!("{root} {a} mod b {{ pub struct B; {code} }}"), &[], &[&cycle]);
    }
}

#[test]
fn a_cycle_is_found_through_the_re_exports_of_a_parent() {
    let root = "mod top { use self::{a::A, b::B};
        mod a { pub struct A(super::B); } mod b { pub struct B(super::A); } }";
    check(root, &[], &["cycle: `top::a` imports `super::B`, and `top::b` imports `super::A`"]);
}

#[test]
fn folders_form_a_cycle_even_if_their_files_do_not() {
    let root = "mod a { mod x { use crate::b::B; } pub mod y {} }
        mod b { pub struct B; mod z { use super::super::a::y; } }";
    let cycle = "cycle: `a::x` imports `crate::b::B`, and `b::z` imports `super::super::a::y`";
    check(root, &[], &[cycle]);
}

#[test]
fn an_import_of_a_parents_own_item_is_upward() {
    check("struct Top; mod a { use crate::Top; }", &[], &["upward: `a` imports `crate::Top`"]);
}

#[test]
fn an_import_from_higher_in_the_stack_is_upward() {
    let root = "pub use high::High; mod high { pub struct High; } mod low { use crate::High; }";
    check(root, &[], &[]);
    check(root, &["low", "high"], &["upward: `low` imports `crate::High`"]);
}
