//! The `profiling` feature, with `tracing` as the profiler.

use std::fmt::Debug;
use std::sync::Mutex;

use throng::prelude::*;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Metadata, Subscriber};

static SPANS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl Subscriber for Recorder {
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut text = span.metadata().name().to_owned();
        span.record(&mut |_: &Field, value: &dyn Debug| text += &format!(" {value:?}"));
        let mut spans = SPANS.lock().unwrap();
        spans.push(text);
        Id::from_u64(spans.len() as u64)
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &tracing::Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn sow() {}
fn reap() {}

fn main() {
    tracing::subscriber::set_global_default(Recorder).unwrap();
    Schedule::new().add(reap.after(sow)).add(sow).tick(&mut World::new());
    assert_eq!(
        *SPANS.lock().unwrap(),
        [r#"system "spans::sow""#, r#"system "spans::reap""#, "sync point"]
    );
}
