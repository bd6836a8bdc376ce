use throng::prelude::*;
use throng::{Cosmetic, ParamSet};

use crate::support::*;

type Reader<'w> = Query<'w, &'static Health>;
type Writer<'w> = Query<'w, &'static mut Health>;

#[test]
fn members_of_any_kind_can_be_taken_many_times() {
    type Members<'w> = (Res<'w, Log>, ResMut<'w, Log>, Commands<'w>, EventWriter<'w, Ping>);
    fn act(mut set: ParamSet<Members>) {
        for _ in 0..2 {
            let length = set.p0().0.len() as u64;
            set.p1().0.push(length);
            set.p2().spawn(());
            set.p3().send(Ping(10 + length));
        }
    }
    fn receive(mut pings: EventReader<Ping>, mut log: ResMut<Log>) {
        log.0.extend(pings.read().map(|it| it.0));
    }
    let mut world = logging_world();
    Schedule::new().add(act).add(receive).tick(&mut world);
    assert_eq!((log(&world), world.len()), (&[0, 1, 10, 11][..], 2));
}

#[test]
fn a_set_leaves_commands_and_the_host_to_later_parameters() {
    fn act(_: ParamSet<(Reader, Writer)>, mut commands: Commands, mut host: NonSend<u8>) {
        commands.spawn(());
        *host += 1;
    }
    let (mut world, mut host) = (World::new(), 0u8);
    Schedule::new().add(act).tick_with(&mut world, &mut host);
    assert_eq!((world.len(), host), (1, 1));
}

#[test]
fn only_different_members_of_one_set_may_conflict() {
    macro_rules! refused {
        ($($system:expr;)*) => {$(
            assert_panics(&["system", "Health"], || Schedule::new().add($system));
        )*};
    }
    refused! {
        |_: Reader, _: ParamSet<(Writer, ())>| {};
        |_: ParamSet<((), Writer)>, _: Reader| {};
        |_: ParamSet<((Reader, Writer), ())>| {};
        |_: ParamSet<(Reader, ())>, _: ParamSet<((), Writer)>| {};
        |_: ParamSet<(Query<(&Health, &mut Health)>, ())>| {};
        |_: ParamSet<((ParamSet<(Reader, Writer)>, Reader), ())>| {};
        |_: Cosmetic<Reader>, _: ParamSet<(Cosmetic<Writer>, Reader)>| {};
        |_: ParamSet<(Reader, Cosmetic<Writer>)>, _: Cosmetic<Reader>| {};
    }
    assert_panics(&["Log"], || {
        Schedule::new().add(|_: ParamSet<(ResMut<Log>, ())>, _: Res<Log>| {})
    });

    fn nested(_: ParamSet<(ParamSet<(Reader, Writer)>, Writer)>) {}
    fn outside(_: ParamSet<(Cosmetic<Reader>, Cosmetic<Writer>)>, _: Reader) {}
    fn inside(_: Cosmetic<ParamSet<(Reader, Writer)>>) {}
    Schedule::new().add(nested).tick(&mut World::new());
    Schedule::read_only().add(outside).add(inside).tick(&mut World::new());
}

#[test]
fn every_member_counts_as_the_systems_access() {
    let write = |_: ParamSet<(Reader, Writer)>| {};
    assert_panics(&["Health", "read-only"], || Schedule::read_only().add(write));
}
